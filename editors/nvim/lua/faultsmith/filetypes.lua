-- File type detection: by file name here, and by content through the server.
local M = {}

M.OWN = { "acts", "kiss2", "faultseeds", "universe", "faultmatrix" }

-- The server ignores files that it does not recognize, so it attaches to all of these types.
-- `tpp` is another language, but Neovim gives that type to C++ templates in `.tpp` files too.
local SHARED =
  { "blif", "c", "conf", "cpp", "dot", "java", "lex", "org", "text", "toml", "tpp", "xml", "yacc" }

function M.get_served()
  return vim.list_extend(vim.list_slice(M.OWN), SHARED)
end

--- No server attaches to a buffer without a file type, so a possible model gets the type `text`.
local function detect_model_as_text(_, buffer)
  local MAX_SCANNED_LINES = 400
  for _, line in
    ipairs(buffer and vim.api.nvim_buf_get_lines(buffer, 0, MAX_SCANNED_LINES, false) or {})
  do
    if line:lower():find("^%s*%[%s*parameter") then
      return "text"
    end
  end
end

function M.register()
  vim.filetype.add({
    extension = {
      acts = "acts",
      blif = "blif",
      ["h++"] = "cpp",
      kiss = "kiss2",
      kiss2 = "kiss2",
      universe = "universe",
    },
    filename = {
      ["FaultSeeds.h.org"] = "faultseeds",
      ["FaultSeeds.org"] = "faultseeds",
      ["fault-matrix"] = "faultmatrix",
      universe = "universe",
    },
    pattern = {
      ["fault%-matrix%..*"] = { "faultmatrix", { priority = 1 } },
      [".*%.universe%..*"] = "universe",
      -- Not ".*": patterns are keys, and other plugins use that one.
      ["..*"] = { detect_model_as_text, { priority = -math.huge } },
    },
  })
end

--- Whether the type came from detection, and not from a modeline or the user.
local function has_detected_type(buffer)
  return vim.bo[buffer].filetype == vim.filetype.match({ buf = buffer })
end

--- Sets the file type of `buffer` to the one that the server detects. Neovim then detaches servers
--- that do not serve that type, such as clangd from Java that is kept as `.cpp`.
function M.apply_detected(client, buffer)
  client:request("faultsmith/language", { uri = vim.uri_from_bufnr(buffer) }, function(_, language)
    local differs = language
      and vim.api.nvim_buf_is_loaded(buffer)
      and language ~= vim.bo[buffer].filetype
    if differs and has_detected_type(buffer) then
      vim.treesitter.stop(buffer)
      vim.bo[buffer].filetype = language
    end
  end, buffer)
end

return M
