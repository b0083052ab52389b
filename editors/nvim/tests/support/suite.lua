-- Loads the plugin, and runs the tests of one file in order.

local support = vim.fs.dirname(arg[0])
package.path = support .. "/?.lua;" .. package.path

local project = require("project")
vim.opt.runtimepath:append(project.PLUGIN)
vim.cmd.runtime("plugin/faultsmith.lua")

local failures = 0
local function test(name, run)
  vim.v.errmsg = ""
  local passed, message = xpcall(function()
    run()
    assert(vim.v.errmsg == "", vim.v.errmsg)
  end, debug.traceback)
  io.write(("%s: %s\n"):format(name, passed and "ok" or "FAILED\n" .. message))
  failures = failures + (passed and 0 or 1)
end

dofile(arg[1])(test)
io.write(("%d failed\n"):format(failures))
