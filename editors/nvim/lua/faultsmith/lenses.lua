-- Shows this server's lenses at the ends of their lines, and leaves other servers' as they are.
local options = require("faultsmith.options")

local M = {}

local NAMESPACE = vim.api.nvim_create_namespace("faultsmith.lenses")

--- Since 0.12, a user can enable Neovim's own lens display for `buffer`.
local function is_builtin_display_enabled(buffer)
  return vim.lsp.codelens.is_enabled and vim.lsp.codelens.is_enabled({ bufnr = buffer })
end

function M.are_shown(buffer)
  return options.is_enabled("lenses") or is_builtin_display_enabled(buffer)
end

function M.clear(buffer)
  vim.api.nvim_buf_clear_namespace(buffer, NAMESPACE, 0, -1)
end

function M.request(client, buffer, handler)
  local params = { textDocument = vim.lsp.util.make_text_document_params(buffer) }
  client:request("textDocument/codeLens", params, function(err, lenses, context)
    if not err and client.attached_buffers[buffer] then
      handler(lenses or {}, context)
    end
  end, buffer)
end

function M.group_titles_by_line(lenses)
  local titles = vim.defaulttable()
  for _, lens in ipairs(lenses) do
    table.insert(titles[lens.range.start.line], lens.command.title)
  end
  return titles
end

local function draw(buffer, lenses)
  for line, titles in pairs(M.group_titles_by_line(lenses)) do
    vim.api.nvim_buf_set_extmark(buffer, NAMESPACE, line, 0, {
      virt_text = { { " " .. table.concat(titles, " | "), "LspCodeLens" } },
      hl_mode = "combine",
      strict = false,
    })
  end
end

function M.refresh(client, buffer)
  if not options.is_enabled("lenses") or is_builtin_display_enabled(buffer) then
    return M.clear(buffer)
  end
  M.request(client, buffer, function(lenses, context)
    if vim.fn.has("nvim-0.12") == 1 then
      -- Neovim's own display adds a line above each lens, which doubles the length of a fault list.
      M.clear(buffer)
      draw(buffer, lenses)
    else
      -- 0.11 draws them at the ends of lines, and runs only those that it has drawn.
      vim.lsp.codelens.on_codelens(nil, lenses, context)
    end
  end)
end

function M.refresh_all(client_id)
  local client = vim.lsp.get_client_by_id(client_id)
  for buffer in pairs(client and client.attached_buffers or {}) do
    M.refresh(client, buffer)
  end
  if vim.lsp.codelens.on_refresh then
    vim.lsp.codelens.on_refresh(nil, nil, { client_id = client_id })
  end
end

return M
