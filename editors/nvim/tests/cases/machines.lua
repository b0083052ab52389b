local editor = require("editor")
local expect = require("expect")
local project = require("project")

--- Uses a separate copy of the machine, so that an earlier suite cannot satisfy the assertion.
local function expect_derivation(name, start)
  project.write(name .. ".kiss2", project.read("machines/turnstile.kiss2"))
  editor.open(name .. ".kiss2")
  start()
  expect.wait_until(name .. ".tests.txt", editor.get_file_name)
  assert(vim.fn.search("^[01][01]/[01][01] ") > 0, "the suite has no test")
end

local function count_running_jobs()
  return vim.tbl_count(vim.lsp.get_clients({ name = "faultsmith" })[1].progress.pending)
end

--- Large enough that its complete suite takes seconds.
local function create_large_machine()
  local STATES, rows = 4000, {}
  for state = 0, STATES - 1 do
    table.insert(rows, ("0 s%d s%d 0"):format(state, (state + 1) % STATES))
    table.insert(rows, ("1 s%d s%d %d"):format(state, (state * 7) % STATES, state == 0 and 1 or 0))
  end
  return table.concat(rows, "\n")
end

return function(test)
  test("a code action derives a suite, which opens", function()
    expect_derivation("action", function()
      editor.apply_action(1, 0, "transition tour")
    end)
  end)

  test("the command derives by the method named, or picked", function()
    expect_derivation("named", function()
      expect.equal(editor.get_completions("Faultsmith derive to"), { "tour" })
      vim.cmd("Faultsmith derive tour")
    end)
    expect_derivation("picked", function()
      editor.pick("Faultsmith derive", "transition tour")
    end)
  end)

  test("a tail machine that fits is completed, and derived through", function()
    editor.open("machines/turnstile.kiss2")
    expect.wait_until({ "machines/display.kiss2" }, function()
      return editor.get_completions("Faultsmith derive complete ")
    end)
    vim.cmd("Faultsmith derive complete machines/display.kiss2")
    expect.wait_until("turnstile.tests.txt", editor.get_file_name)
    assert(vim.fn.search("^# Context: display.kiss2") > 0, "the suite names no tail")
  end)

  test("a machine in DOT is minimized and drawn", function()
    for subcommand, extension in pairs({ minimize = "dot", draw = "svg" }) do
      editor.open("machines/door.dot")
      vim.cmd("Faultsmith " .. subcommand)
      expect.wait_until(true, function()
        return editor.get_file_name() ~= "door.dot" and vim.fn.expand("%:e") == extension
      end)
    end
  end)

  test("a running derivation is cancelled", function()
    project.write("machines/large.kiss2", create_large_machine())
    editor.open("machines/large.kiss2")
    vim.cmd("Faultsmith derive w")
    expect.wait_until(1, count_running_jobs)
    local message = editor.capture_notification("Faultsmith cancel")
    expect.equal(message, "Cancelled: Deriving tests (large.kiss2)")
    expect.wait_until(0, count_running_jobs)
    expect.equal(project.exists("machines/large.tests.txt"), false)
    expect.equal(editor.capture_notification("Faultsmith cancel"), "Nothing is running")
  end)
end
