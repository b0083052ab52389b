if vim.g.loaded_faultsmith then
  return
end
vim.g.loaded_faultsmith = true

if vim.fn.has("nvim-0.11") == 0 then
  vim.notify("Faultsmith needs Neovim 0.11 or later", vim.log.levels.ERROR)
  return
end

require("faultsmith.filetypes").register()

vim.api.nvim_create_user_command("Faultsmith", function(call)
  require("faultsmith.command").run(call)
end, {
  desc = "Seed and toggle faults, convert models and derive tests",
  nargs = "*",
  range = true,
  complete = function(lead, line, cursor)
    return require("faultsmith.command").complete(lead, line:sub(1, cursor))
  end,
})

if require("faultsmith.options").is_enabled("autostart") then
  vim.lsp.enable("faultsmith")
end
