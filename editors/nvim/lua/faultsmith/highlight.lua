-- Tree-sitter highlighting, from the parsers that are built into the program.
local program = require("faultsmith.program")

local M = {}

local CACHE_DIRECTORY = vim.fs.joinpath(vim.fn.stdpath("cache"), "faultsmith")

local grammars_written = false
local loaded = {}

--- Runs once per session, so that the parsers match the installed executable.
local function write_grammars()
  if not grammars_written then
    local _, err = program.run({ "setup", "grammars", CACHE_DIRECTORY })
    if err then
      error(err, 0)
    end
    grammars_written = true
  end
end

--- The directory stays off the runtime path and the language gets a prefix, so that a user's parser
--- or queries of the same name neither replace ours nor are replaced.
local function load(filetype)
  write_grammars()
  local language = "faultsmith_" .. filetype
  local parser = vim.fs.joinpath(CACHE_DIRECTORY, "parser", filetype .. ".so")
  local query =
    vim.fn.readfile(vim.fs.joinpath(CACHE_DIRECTORY, "queries", filetype, "highlights.scm"))
  assert(vim.treesitter.language.add(language, { path = parser, symbol_name = filetype }))
  vim.treesitter.query.set(language, "highlights", table.concat(query, "\n"))
  vim.treesitter.language.register(language, filetype)
  return language
end

---@return string? language
---@return string? err
function M.load_language(filetype)
  if not loaded[filetype] then
    local succeeded, result = pcall(load, filetype)
    if not succeeded then
      return nil, result
    end
    loaded[filetype] = result
  end
  return loaded[filetype]
end

--- Highlights the current buffer.
function M.start(filetype)
  local language, err = M.load_language(filetype)
  if language then
    vim.treesitter.start(0, language)
  else
    vim.notify_once("Faultsmith: " .. err, vim.log.levels.WARN)
  end
end

return M
