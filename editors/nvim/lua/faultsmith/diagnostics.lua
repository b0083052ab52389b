-- Neovim shows only a sign and an underline by default, so this enables virtual text.
local options = require("faultsmith.options")

local M = {}

--- Evaluated at each display, so that later user configuration also takes precedence.
local function get_virtual_text_config(namespace, buffer)
  local config = vim.diagnostic.config()
  if type(config.virtual_text) == "function" then
    return config.virtual_text(namespace, buffer)
  end
  return config.virtual_text
    or (not config.virtual_lines and options.is_enabled("inline_diagnostics"))
end

function M.show_inline(client)
  local namespace = vim.lsp.diagnostic.get_namespace(client.id)
  local config = vim.diagnostic.config(nil, namespace)
  if config.virtual_text == nil and config.virtual_lines == nil then
    vim.diagnostic.config({ virtual_text = get_virtual_text_config }, namespace)
  end
end

return M
