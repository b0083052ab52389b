-- Autocommands, since a user's own `on_attach` would replace one given here.
require("faultsmith.events").register_autocommands()

-- Seeding a first fault creates a root marker above a file that already has a client.
local function can_reuse_client(client, config)
  local root = config.root_dir
  local function is_inside(buffer)
    return root ~= nil and vim.startswith(vim.api.nvim_buf_get_name(buffer), root .. "/")
  end
  return client.name == config.name
    and not client:is_stopped()
    and (client.root_dir == root or vim.iter(pairs(client.attached_buffers)):any(is_inside))
end

---@type vim.lsp.Config
return {
  cmd = { "faultsmith", "lsp" },
  filetypes = require("faultsmith.filetypes").get_served(),
  root_markers = { "faultsmith.toml", ".git", "FaultSeeds.h" },
  reuse_client = can_reuse_client,
  capabilities = { workspace = { codeLens = { refreshSupport = true } } },
  handlers = {
    ["textDocument/inlayHint"] = function(...)
      require("faultsmith.hints").show_deduplicated(...)
    end,
    ["workspace/codeLens/refresh"] = function(_, _, context)
      require("faultsmith.lenses").refresh_all(context.client_id)
      return vim.NIL
    end,
    ["window/showDocument"] = function(...)
      return require("faultsmith.selection").show_document(...)
    end,
    ["window/showMessage"] = function(...)
      return require("faultsmith.messages").show(...)
    end,
  },
}
