-- Runs a second Neovim in a terminal buffer, with only the plugin added to the default settings.
-- Unlike a headless script, it has real modes, menus and hit-enter prompts.
local expect = require("expect")
local project = require("project")

local M = {}

local channel

--- Stops the previous instance, and opens `file` in a new one whose directory is `directory`.
function M.start(directory, file)
  if channel then
    vim.fn.jobstop(channel)
  end
  vim.cmd("enew!")
  local add_plugin = ("lua vim.opt.runtimepath:append(%q)"):format(project.PLUGIN)
  local command = { vim.v.progpath, "--clean", "-n", "--cmd", add_plugin, file }
  channel = vim.fn.jobstart(command, { term = true, cwd = directory })
  M.wait_for_text(file)
end

function M.get_screen()
  return table.concat(vim.fn.getline(1, "$"), "\n")
end

--- Types `keys`, in which names such as `<Esc>` stand for control characters.
function M.type(keys)
  -- The CSI u encoding keeps Escape and the next key from being read as an Alt chord.
  vim.fn.chansend(channel, (vim.keycode(keys):gsub("\27", "\27[27u")))
end

--- Waits until the screen matches the Lua `pattern`, and returns the first capture.
function M.wait_for_pattern(pattern)
  local capture
  expect.wait_until(true, function()
    local screen = M.get_screen()
    capture = screen:match(pattern)
    return capture ~= nil or ("no `%s` in: %s"):format(pattern, screen)
  end)
  return capture
end

function M.wait_for_text(text)
  M.wait_for_pattern(vim.pesc(text))
end

function M.wait_for_server()
  local is_attached = "function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end"
  M.type((":lua print('attached', vim.wait(20000, %s))<CR>"):format(is_attached))
  M.wait_for_text("attached true")
  M.type("<Esc>")
end

--- Opens the code action menu, and picks the entry whose title starts with `title`.
function M.apply_action(title)
  M.type("gra")
  M.type(M.wait_for_pattern("(%d+): " .. vim.pesc(title)) .. "<CR>")
end

return M
