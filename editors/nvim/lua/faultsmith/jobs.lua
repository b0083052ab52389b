-- Progress display and cancellation for the server's long-running commands.
local M = {}

--- Echoes a `progress` report. A short command sends none, and so shows nothing.
function M.show(progress)
  if progress.kind == "report" then
    local text = ("%s: %d%% (:Faultsmith cancel)"):format(progress.title, progress.percentage or 0)
    -- A wider message would wait for Enter.
    vim.api.nvim_echo({ { vim.fn.strcharpart(text, 0, vim.v.echospace) } }, false, {})
  end
end

---@return string[] the titles of the cancelled jobs
function M.cancel_all()
  local titles = {}
  for _, client in ipairs(vim.lsp.get_clients({ name = "faultsmith" })) do
    for token, title in pairs(client.progress.pending) do
      client:notify("window/workDoneProgress/cancel", { token = token })
      table.insert(titles, title)
    end
  end
  return titles
end

return M
