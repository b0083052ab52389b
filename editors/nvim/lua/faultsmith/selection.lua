-- Handles `window/showDocument`. Neovim's own handler only moves the cursor to the selection.
local M = {}

--- Each kind of Visual and Select mode.
local SELECTION_MODES = { "v", "V", "\22", "s", "S", "\19" }

local function run_normal(keys)
  vim.cmd("normal! " .. vim.keycode(keys))
end

--- Converts an LSP `position` in the current buffer to the form that `nvim_win_set_cursor` takes.
local function to_cursor(position, encoding)
  local line = vim.fn.getline(position.line + 1)
  return { position.line + 1, vim.str_byteindex(line, encoding, position.character, false) }
end

--- Selects from the cursor to `end_position` in Select mode, where typing replaces the selection.
local function select_to(end_position, encoding)
  local cursor = to_cursor(end_position, encoding)
  if vim.o.selection ~= "exclusive" then
    cursor[2] = math.max(cursor[2] - 1, 0)
  end
  run_normal("gh")
  vim.api.nvim_win_set_cursor(0, cursor)
  vim.cmd.redraw()
end

--- Returns to Normal mode from Visual or Select mode.
function M.clear()
  if vim.list_contains(SELECTION_MODES, vim.fn.mode()) then
    run_normal("<Esc>")
  end
end

function M.show_document(err, params, context)
  local range = params.selection
  local should_select = params.takeFocus
    and type(range) == "table"
    and not vim.deep_equal(range.start, range["end"])
  if should_select then
    M.clear()
  end
  local result = vim.lsp.handlers["window/showDocument"](err, params, context)
  -- The user may have started to type while the server worked.
  if should_select and vim.fn.mode() == "n" and result ~= vim.NIL and result.success then
    select_to(range["end"], vim.lsp.get_client_by_id(context.client_id).offset_encoding)
  end
  return result
end

return M
