local editor = require("editor")
local expect = require("expect")

return function(test)
  test("subcommands and their arguments are completed", function()
    expect.equal(editor.get_completions("Faultsmith d"), { "derive", "diff", "draw" })
    expect.equal(editor.get_completions("silent Faultsmith convert c"), { "ctlog", "cnf" })
    expect.equal(editor.get_completions("1,2Faultsmith s"), { "seed" })
    expect.equal(editor.get_completions("Faultsmith convert cnf "), {})
    expect.equal(editor.get_completions("Faultsmith toggle "), {})
  end)

  test("an invalid call reports the reason", function()
    local function expect_error(arguments, reason)
      local response = editor.capture_notification("Faultsmith " .. arguments)
      assert(response:find(reason, 1, true), response)
    end
    expect_error("toggle", "the server is not running")
    editor.open("faults/leap.c")
    expect_error("", "give one of apply, cancel")
    expect_error("convert", "`convert` needs acts, ctlog or cnf")
    expect_error("toggle F_AB_1 F_AB_2", "too many arguments")
    expect.equal(
      editor.capture_notification("1,2Faultsmith fix"),
      "Faultsmith: `fix` takes no range"
    )
    expect_error("toggle F_NO_1", "there is no fault `F_NO_1` here")
    expect_error("derive", "this file is not a state machine")
    expect_error("derive tour", "leap.c is not a state machine")
  end)
end
