-- Starts Neovim with the configurations that the manual shows.
local expect = require("expect")
local project = require("project")

local function find_snippet(substring)
  local page = table.concat(vim.fn.readfile(project.REPOSITORY .. "/docs/neovim.md"), "\n")
  return assert(vim.iter(page:gmatch("```lua\n(.-)```")):find(function(snippet)
    return snippet:find(substring, 1, true) ~= nil
  end))
end

--- Opens a model as a user would, and returns what `script` then prints.
local function run_session(configuration, script, env)
  project.write("init.lua", configuration)
  project.write("script.lua", script)
  local command = { vim.v.progpath, "--headless", "-n", "-u", "init.lua", "models/checkout.acts" }
  vim.list_extend(command, { "-c", "luafile script.lua", "-c", "qall!" })
  return project.run(command, { cwd = project.ROOT, env = env })
end

local SMOKE_TEST = [[
vim.wait(20000, function() return #vim.diagnostic.get(0) > 0 end)
local is_highlighted = vim.treesitter.highlighter.active[vim.fn.bufnr()] ~= nil
local code = vim.diagnostic.get(0)[1].code
vim.cmd.help(":Faultsmith-toggle")
io.write(code, " ", tostring(is_highlighted), " ", vim.fn.exists(":Faultsmith"), " ", vim.fn.expand("%:t"))
]]
local SMOKE_TEST_OUTPUT = "non-cnf-constraint true 2 faultsmith.txt"

local CHECK_HEALTH = [[
vim.cmd.checkhealth("faultsmith")
vim.wait(20000, function() return vim.bo.filetype == "checkhealth" end)
io.write(table.concat(vim.fn.getline(1, "$"), "\n"))
]]

local function create_plugin_repository()
  local origin = vim.fn.tempname()
  vim.fn.mkdir(origin .. "/editors", "p")
  project.run({ "cp", "-R", project.PLUGIN, origin .. "/editors" })
  local author = { "-c", "user.name=test", "-c", "user.email=test@example.invalid" }
  for _, step in ipairs({ { "init" }, { "add", "." }, { "commit", "--message", "Start" } }) do
    project.run(vim.iter({ "git", author, step }):flatten():totable(), { cwd = origin })
  end
  return origin
end

return function(test)
  local from_checkout = find_snippet("/path/to/"):gsub("/path/to/faultsmith", project.REPOSITORY)

  test("a checkout on the runtime path is enough", function()
    expect.equal(run_session(from_checkout, SMOKE_TEST), SMOKE_TEST_OUTPUT)
  end)

  test("enabling the server explicitly has no further effect", function()
    local configuration = from_checkout .. 'vim.lsp.enable("faultsmith")'
    expect.equal(run_session(configuration, SMOKE_TEST), SMOKE_TEST_OUTPUT)
  end)

  if vim.pack then
    test("vim.pack installs it from a git repository", function()
      local configuration = find_snippet("vim.pack.add"):gsub("URL", create_plugin_repository())
      expect.equal(run_session(configuration, SMOKE_TEST), SMOKE_TEST_OUTPUT)
    end)
  end

  test("the health check passes", function()
    local report = run_session(from_checkout, CHECK_HEALTH)
    assert(
      report:find("OK faultmatrix") and not report:find("ERROR") and not report:find("WARNING"),
      report
    )
  end)

  test("the health check names a missing program and an unknown option", function()
    local configuration = from_checkout .. "vim.g.faultsmith = { lens = false }"
    local report = run_session(configuration, CHECK_HEALTH, { PATH = project.ROOT })
    assert(
      report:find("`faultsmith` is not found") and report:find("unknown option `lens`"),
      report
    )
  end)

  test("the help tags are current", function()
    project.run({ "cp", "-R", project.PLUGIN .. "/doc", project.ROOT })
    vim.cmd.helptags("doc")
    expect.equal(vim.fn.readfile(project.PLUGIN .. "/doc/tags"), vim.fn.readfile("doc/tags"))
  end)
end
