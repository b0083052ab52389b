-- Handles `window/showMessage`.
local M = {}

local function reload_changed_buffers()
  -- Without a buffer number, `:checktime` skips hidden buffers.
  for _, buffer in ipairs(vim.fn.getbufinfo({ bufloaded = 1 })) do
    vim.cmd("silent! checktime " .. buffer.bufnr)
  end
end

local function truncate(message, max_width)
  local line = message:gsub("\n", " ")
  if vim.fn.strdisplaywidth(line) <= max_width then
    return line
  end
  return vim.fn.printf("%.*S…", math.max(max_width - 1, 0), line)
end

function M.show(err, params, context)
  -- A command sends a message after it writes a file, which may be open.
  reload_changed_buffers()
  if params.type ~= vim.lsp.protocol.MessageType.Info then
    vim.lsp.handlers["window/showMessage"](err, params, context)
  elseif vim.fn.mode() == "s" then
    -- After seeding, a hit-enter prompt would hide the selected arm.
    vim.notify(truncate(params.message, vim.v.echospace))
  else
    -- Without Neovim's `LSP[faultsmith]` prefix, most summaries fit on one line and need no prompt.
    vim.notify(params.message)
  end
end

return M
