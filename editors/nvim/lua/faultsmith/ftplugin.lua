-- Buffer setup shared by Faultsmith's own file types.
local options = require("faultsmith.options")

local M = {}

local function add_undo(command)
  local previous = vim.b.undo_ftplugin
  vim.b.undo_ftplugin = previous and previous .. "\n" .. command or command
end

---@param comment string? the line comment prefix, if the language has one
function M.apply(filetype, comment)
  if comment then
    vim.bo.commentstring = comment .. " %s"
    vim.bo.comments = ":" .. comment
    add_undo("setlocal commentstring< comments<")
  end
  -- The setting applies to all of a buffer's servers, so in C or Java it is left to the user.
  if options.is_enabled("hints") then
    vim.lsp.inlay_hint.enable(true, { bufnr = 0 })
  end
  if options.is_enabled("highlight") then
    require("faultsmith.highlight").start(filetype)
    add_undo("call v:lua.vim.treesitter.stop()")
  end
end

return M
