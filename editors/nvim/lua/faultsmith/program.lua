-- Runs the executable from the server's `cmd` configuration.
local M = {}

local TIMEOUT_MS = 10000

--- The server's command without its final `lsp`.
function M.get_command()
  local cmd = vim.lsp.config.faultsmith.cmd
  return type(cmd) == "table" and vim.list_slice(cmd, 1, #cmd - 1) or { "faultsmith" }
end

---@return string? output
---@return string? err
function M.run(arguments)
  local command = M.get_command()
  if vim.fn.executable(command[1]) == 0 then
    return nil, ("`%s` is not found; see :help faultsmith-install"):format(command[1])
  end
  vim.list_extend(command, arguments)
  local result = vim.system(command, { text = true }):wait(TIMEOUT_MS)
  if result.code ~= 0 then
    return nil, ("`%s` failed: %s"):format(table.concat(command, " "), vim.trim(result.stderr))
  end
  return vim.trim(result.stdout)
end

return M
