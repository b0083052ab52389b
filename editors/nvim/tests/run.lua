-- Runs the files in `cases`, or those named, each in a Neovim of its own with its own copy of
-- `examples`. With `faultsmith` on the path: nvim --clean -l editors/nvim/tests/run.lua [NAME...]

local tests = vim.fs.dirname(vim.fs.abspath(arg[0]))

local function run_case_file(case_file)
  local home = vim.fn.tempname()
  local env = {}
  for _, kind in ipairs({ "CACHE", "CONFIG", "DATA", "STATE" }) do
    env[("XDG_%s_HOME"):format(kind)] = vim.fs.joinpath(home, kind:lower())
  end
  local command =
    { vim.v.progpath, "--clean", "-n", "-l", tests .. "/support/suite.lua", case_file }
  local result = vim.system(command, { env = env }):wait()
  -- Not the exit status: Neovim quits with 0 when it meets a prompt.
  local passed = vim.endswith(result.stdout, "\n0 failed\n")
  io.write(result.stdout, passed and "" or result.stderr .. "\n")
  return passed
end

local names = vim.list_slice(arg)
if #names == 0 then
  for file in vim.fs.dir(tests .. "/cases") do
    table.insert(names, vim.fn.fnamemodify(file, ":r"))
  end
end

local failed = vim.tbl_filter(function(name)
  return not run_case_file(("%s/cases/%s.lua"):format(tests, name))
end, names)
io.write(#failed == 0 and "All passed\n" or ("Failed: %s\n"):format(table.concat(failed, ", ")))
os.exit(#failed)
