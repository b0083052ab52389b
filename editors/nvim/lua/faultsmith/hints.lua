-- Removes inlay hints that duplicate a lens on the same line.
local lenses = require("faultsmith.lenses")

local M = {}

local function remove_duplicates(hints, shown_lenses)
  local titles_by_line = lenses.group_titles_by_line(shown_lenses)
  return vim.tbl_filter(function(hint)
    return not vim.iter(titles_by_line[hint.position.line]):any(function(title)
      return vim.startswith(title, hint.label)
    end)
  end, hints)
end

function M.show_deduplicated(err, hints, context)
  local show = vim.lsp.handlers["textDocument/inlayHint"]
  local client = vim.lsp.get_client_by_id(context.client_id)
  -- While it quits, Neovim may still request hints, and would display the error response.
  if not client or client:is_stopped() or not client.attached_buffers[context.bufnr] then
    return
  end
  if not (hints and lenses.are_shown(context.bufnr)) then
    return show(err, hints, context)
  end
  lenses.request(client, context.bufnr, function(shown_lenses)
    show(nil, remove_duplicates(hints, shown_lenses), context)
  end)
end

return M
