local faults = require("faultsmith.command.faults")
local jobs = require("faultsmith.jobs")
local server = require("faultsmith.command.server")

---@class faultsmith.Subcommand
---@field run fun(...: string|integer)
---@field takes_range? boolean whether `run` first receives the range's first and last line
---@field parameters? (fun(...: string): string[])[] completers, given the preceding arguments
---@field required_argument? string describes the first argument, if it is required

local function rewrite(to)
  server.execute("rewrite", { to = to })
end

--- Creates a subcommand for a `command` whose only argument is the current file.
local function create_file_subcommand(command)
  return {
    run = function()
      server.execute(command)
    end,
  }
end

local function cancel()
  local titles = jobs.cancel_all()
  vim.notify(#titles == 0 and "Nothing is running" or "Cancelled: " .. table.concat(titles, ", "))
end

local function seed(first_line, last_line)
  local end_character = vim.str_utfindex(vim.fn.getline(last_line), server.get_encoding())
  server.execute("seedFault", {
    range = {
      start = { line = first_line - 1, character = 0 },
      ["end"] = { line = last_line - 1, character = end_character },
    },
  })
end

local run_fault = faults.create_subcommand("runMatrix", "Run the tests on a fault")

---@type table<string, faultsmith.Subcommand>
return {
  apply = faults.create_subcommand("applyFault", "Write a copy with a fault on"),
  cancel = { run = cancel },
  changes = create_file_subcommand("listChanges"),
  convert = {
    required_argument = "acts, ctlog or cnf",
    parameters = {
      function()
        return { "acts", "ctlog", "cnf" }
      end,
    },
    run = rewrite,
  },
  derive = require("faultsmith.command.derive"),
  diff = faults.create_subcommand("diffFault", "Show a fault as a patch"),
  draw = create_file_subcommand("drawMachine"),
  faults = { run = faults.fill_quickfix_list },
  fix = {
    run = function()
      rewrite("fix-all")
    end,
  },
  generate = {
    parameters = {
      function()
        return { "1", "2", "3", "4", "5", "6", "base-choice" }
      end,
    },
    run = function(design)
      local is_base_choice = design == "base-choice"
      local strength = not is_base_choice and (tonumber(design) or design) or nil
      server.execute("generateTests", { strength = strength, baseChoice = is_base_choice })
    end,
  },
  join = {
    required_argument = "the directory of another seeder's copy",
    parameters = { faults.list_other_versions },
    run = function(directory)
      server.execute("joinFaults", { with = server.path_to_uri(directory) })
    end,
  },
  matrix = {
    parameters = run_fault.parameters,
    run = function(id)
      if id then
        run_fault.run(id)
      else
        server.execute("runMatrix")
      end
    end,
  },
  minimize = create_file_subcommand("minimizeMachine"),
  pin = {
    run = function()
      rewrite("pin-dialect")
    end,
  },
  seed = { takes_range = true, run = seed },
  toggle = faults.create_subcommand("toggleFault", "Toggle a fault", function(fault)
    return fault.toggle
  end),
}
