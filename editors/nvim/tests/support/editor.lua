-- User actions and observations in the current buffer. Line numbers are 1-based.
local expect = require("expect")
local project = require("project")

local M = {}

function M.get_server_names()
  local names = vim.tbl_map(function(client)
    return client.name
  end, vim.lsp.get_clients({ bufnr = 0 }))
  table.sort(names)
  return names
end

function M.open(name)
  vim.cmd.edit(vim.fn.fnameescape(project.get_path(name)))
  expect.wait_until(true, function()
    return vim.list_contains(M.get_server_names(), "faultsmith")
  end)
end

function M.get_file_name()
  return vim.fn.expand("%:t")
end

function M.get_filetype()
  return vim.bo.filetype
end

--- Waits until the buffer shows exactly these codes, and returns the diagnostics by code.
function M.wait_for_diagnostics(codes)
  local by_code
  table.sort(codes)
  expect.wait_until(codes, function()
    by_code = {}
    for _, diagnostic in ipairs(vim.diagnostic.get(0)) do
      by_code[diagnostic.code] = diagnostic
    end
    local shown = vim.tbl_keys(by_code)
    table.sort(shown)
    return shown
  end)
  return by_code
end

function M.get_marked_text(diagnostic)
  local d = diagnostic
  return vim.api.nvim_buf_get_text(0, d.lnum, d.col, d.end_lnum, d.end_col, {})[1]
end

--- Returns the virtual text of `line`, in the highlight groups that start with `prefix`.
local function get_virtual_text(line, prefix)
  local texts = {}
  local marks = vim.api.nvim_buf_get_extmarks(0, -1, { line - 1, 0 }, { line - 1, -1 }, {
    details = true,
  })
  for _, mark in ipairs(marks) do
    for _, chunk in ipairs(mark[4].virt_text or {}) do
      if vim.startswith(chunk[2] or "", prefix) then
        table.insert(texts, chunk[1])
      end
    end
  end
  return vim.trim(table.concat(texts))
end

function M.get_inline_message(line)
  return get_virtual_text(line, "Diagnostic")
end

function M.get_lens(line)
  return get_virtual_text(line, "LspCodeLens")
end

function M.get_hints()
  return vim.tbl_map(function(hint)
    return hint.inlay_hint.label
  end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
end

--- Applies the code action whose title contains `substring`.
function M.apply_action(line, column, substring)
  vim.api.nvim_win_set_cursor(0, { line, column })
  vim.lsp.buf.code_action({
    apply = true,
    filter = function(action)
      return action.title:find(substring, 1, true) ~= nil
    end,
  })
end

--- Runs a command, picks the first choice that contains `substring`, and returns all the labels.
function M.pick(command, substring)
  local select, labels = vim.ui.select, nil
  vim.ui.select = function(choices, options, on_choice)
    labels = vim.tbl_map(options.format_item, choices)
    on_choice(vim.iter(choices):find(function(choice)
      return options.format_item(choice):find(substring, 1, true) ~= nil
    end))
  end
  vim.cmd(command)
  vim.ui.select = select
  return labels
end

--- Runs a command, and returns the first notification that follows.
function M.capture_notification(command)
  local notify, response = vim.notify, nil
  vim.notify = function(message)
    response = response or message
  end
  vim.cmd(command)
  expect.wait_until(true, function()
    return response ~= nil
  end)
  vim.notify = notify
  return response
end

function M.get_completions(line)
  return vim.fn.getcompletion(line, "cmdline")
end

return M
