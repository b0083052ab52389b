-- `:checkhealth faultsmith`
local filetypes = require("faultsmith.filetypes")
local highlight = require("faultsmith.highlight")
local options = require("faultsmith.options")
local program = require("faultsmith.program")

local health = vim.health

local M = {}

local function check_plugin()
  health.start("Plugin")
  if vim.g.loaded_faultsmith then
    health.ok("Loaded")
  else
    health.warn(
      "Not loaded, so its file types and :Faultsmith are missing",
      "Run `:runtime plugin/faultsmith.lua` after adding the directory to 'runtimepath'"
    )
  end
  for name in vim.spairs(vim.g.faultsmith or {}) do
    if not vim.list_contains(options.NAMES, name) then
      local known = "The options are " .. table.concat(options.NAMES, ", ")
      health.warn(("vim.g.faultsmith has the unknown option `%s`"):format(name), known)
    end
  end
end

local function check_program()
  health.start("Program")
  local version, err = program.run({ "--version" })
  if version then
    health.ok(("%s at %s"):format(version, vim.fn.exepath(program.get_command()[1])))
  else
    health.error(err, "Run `cargo install --locked --path .` in Faultsmith's repository")
  end
  return version ~= nil
end

local function check_parsers()
  health.start("Highlighting")
  for _, filetype in ipairs(filetypes.OWN) do
    local language, err = highlight.load_language(filetype)
    if language then
      health.ok(filetype)
    else
      health.error(("%s: %s"):format(filetype, err))
    end
  end
end

local function check_servers()
  health.start("Server")
  local clients = vim.lsp.get_clients({ name = "faultsmith" })
  if #clients == 0 then
    health.info("Not running; it starts when you open one of its files")
  end
  for _, client in ipairs(clients) do
    health.ok("Running in " .. (client.root_dir or "no project"))
  end
end

function M.check()
  check_plugin()
  if check_program() then
    check_parsers()
    check_servers()
  end
end

return M
