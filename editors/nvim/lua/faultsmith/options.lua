-- The boolean options in `vim.g.faultsmith`.
local M = {}

M.NAMES = { "autostart", "highlight", "hints", "inline_diagnostics", "lenses" }

--- Returns true unless the user has set the option `name` to false.
function M.is_enabled(name)
  return (vim.g.faultsmith or {})[name] ~= false
end

return M
