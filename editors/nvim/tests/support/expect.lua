local M = {}

local TIMEOUT_MS = 20000

function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(("expected %s, got %s"):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

--- Polls until `observe` returns `expected`.
function M.wait_until(expected, observe, ...)
  local arguments, actual = { ... }, nil
  vim.wait(TIMEOUT_MS, function()
    actual = observe(unpack(arguments))
    return vim.deep_equal(actual, expected)
  end, 10)
  M.equal(actual, expected)
end

return M
