-- The subcommands that list faults or take one.
local server = require("faultsmith.command.server")

local M = {}

local function get_version_directory(version)
  return vim.fs.normalize(vim.uri_to_fname(version.uri), { expand_env = false })
end

--- Returns all versions, and the innermost one that contains the current file.
local function get_versions()
  local versions = server.request_sync("faultsmith/faults", vim.empty_dict())
  for directory in vim.fs.parents(vim.api.nvim_buf_get_name(0)) do
    for _, version in ipairs(versions) do
      if get_version_directory(version) == directory then
        return versions, version
      end
    end
  end
  return versions
end

--- Returns the faults of the current version, or of all versions if the file is in none.
local function get_faults_in_scope()
  local all, current = get_versions()
  local versions, faults = current and { current } or all, {}
  for _, version in ipairs(versions) do
    for _, fault in ipairs(version.faults) do
      local suffix = #versions > 1 and " · " .. version.name or ""
      fault.label = ("%s · %s%s"):format(fault.id, fault.state, suffix)
      fault.arguments = { uri = version.uri, id = fault.id }
      table.insert(faults, fault)
    end
  end
  return faults
end

--- Returns the arguments that a code action at the cursor passes to `command`, or nil.
local function find_arguments_at_cursor(command)
  local params = vim.lsp.util.make_range_params(0, server.get_encoding())
  params.context = { diagnostics = {} }
  for _, action in ipairs(server.request_sync("textDocument/codeAction", params) or {}) do
    if action.command and action.command.command == "faultsmith." .. command then
      return action.command.arguments[1]
    end
  end
end

--- Creates a subcommand that runs `command` on one fault: the one named, or else the one at the
--- cursor, or else the one picked.
---@param predicate? fun(fault: table): any which faults to offer
function M.create_subcommand(command, prompt, predicate)
  local function list_candidates()
    return vim.tbl_filter(function(fault)
      return not predicate or predicate(fault)
    end, get_faults_in_scope())
  end

  local function run_on_named(id)
    local matches = vim.tbl_filter(function(fault)
      return fault.id == id
    end, get_faults_in_scope())
    if #matches == 0 then
      server.abort(("there is no fault `%s` here"):format(id))
    elseif #matches == 1 then
      server.create_executor(command)(matches[1].arguments)
    else
      server.execute_picked(command, prompt, matches)
    end
  end

  local function run_on_unnamed()
    local arguments = find_arguments_at_cursor(command)
    if arguments then
      return server.create_executor(command)(arguments)
    end
    local faults = list_candidates()
    if #faults == 0 then
      server.abort("there are no faults here")
    end
    server.execute_picked(command, prompt, faults)
  end

  local function list_ids()
    return vim.tbl_map(function(fault)
      return fault.id
    end, list_candidates())
  end

  return {
    parameters = { list_ids },
    run = function(id)
      if id then
        run_on_named(id)
      else
        run_on_unnamed()
      end
    end,
  }
end

function M.list_other_versions()
  local all, current = get_versions()
  local directories = {}
  for _, version in ipairs(all) do
    if version ~= current then
      table.insert(directories, vim.fn.fnamemodify(get_version_directory(version), ":."))
    end
  end
  return directories
end

function M.fill_quickfix_list()
  local faults = get_faults_in_scope()
  if #faults == 0 then
    server.abort("there are no faults here")
  end
  local items = vim.tbl_map(function(fault)
    local location_items =
      vim.lsp.util.locations_to_items({ fault.location }, server.get_encoding())
    return vim.tbl_extend("force", location_items[1] or {}, { text = fault.label })
  end, faults)
  vim.fn.setqflist({}, " ", { title = "Faults", items = items })
  vim.cmd("botright copen")
end

return M
