-- A copy of `examples`, in a directory whose name needs escaping everywhere.
local M = {}

local here = debug.getinfo(1, "S").source:sub(2)
M.PLUGIN = vim.fn.fnamemodify(here, ":p:h:h:h")
M.REPOSITORY = vim.fn.fnamemodify(M.PLUGIN, ":h:h")
M.ROOT = vim.fn.tempname() .. " [tést]"

function M.run(command, options)
  local result = vim.system(command, options):wait(60000)
  assert(result.code == 0, table.concat(command, " ") .. ": " .. result.stderr)
  return result.stdout
end

function M.get_path(name)
  return vim.fs.joinpath(M.ROOT, name)
end

function M.read(name)
  return table.concat(vim.fn.readfile(M.get_path(name)), "\n")
end

function M.write(name, text)
  vim.fn.mkdir(vim.fs.dirname(M.get_path(name)), "p")
  vim.fn.writefile(vim.split(text, "\n"), M.get_path(name))
end

function M.exists(name)
  return vim.uv.fs_stat(M.get_path(name)) ~= nil
end

M.run({ "cp", "-R", M.REPOSITORY .. "/examples", M.ROOT })
M.write("faultsmith.toml", "")
vim.fn.chdir(M.ROOT)

return M
