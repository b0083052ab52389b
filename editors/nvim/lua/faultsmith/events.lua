-- Autocommands for the server's attach, detach, request, notification and progress events.
local M = {}

local function on_attach(client)
  require("faultsmith.diagnostics").show_inline(client)
end

local function on_notify(client, event)
  local method, document = event.data.method, vim.tbl_get(event.data, "params", "textDocument")
  if not document or method == "textDocument/didClose" then
    return
  end
  local buffer = vim.uri_to_bufnr(document.uri)
  if not client.attached_buffers[buffer] then
    return
  end
  require("faultsmith.lenses").refresh(client, buffer)
  if method ~= "textDocument/didChange" then
    require("faultsmith.filetypes").apply_detected(client, buffer)
  end
end

--- If Visual mode outlasts the code action menu, Neovim pauses for 4 s to redisplay the mode.
local function on_request(_, event)
  local request = event.data.request
  local applies_action = request.method == "codeAction/resolve"
    or request.method == "workspace/executeCommand"
  if applies_action and request.type == "pending" then
    require("faultsmith.selection").clear()
  end
end

local function on_detach(_, event)
  require("faultsmith.lenses").clear(event.buf)
end

local function on_progress(_, event)
  require("faultsmith.jobs").show(event.data.params.value)
end

function M.register_autocommands()
  local group = vim.api.nvim_create_augroup("faultsmith", {})
  local listeners = {
    LspAttach = on_attach,
    LspNotify = on_notify,
    LspRequest = on_request,
    LspDetach = on_detach,
    LspProgress = on_progress,
  }
  for name, listener in pairs(listeners) do
    vim.api.nvim_create_autocmd(name, {
      group = group,
      callback = function(event)
        local client = vim.lsp.get_client_by_id(event.data.client_id)
        if client and client.name == "faultsmith" then
          listener(client, event)
        end
      end,
    })
  end
end

return M
