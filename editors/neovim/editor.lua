-- What a user does in Neovim, for the tests: open files, move, ask the server, and wait.

local M = {}

local TIMEOUT_MS = 20000

---@param actual any
---@param expected any
function M.equal(actual, expected)
  if not vim.deep_equal(actual, expected) then
    error(("expected %s, not %s"):format(vim.inspect(expected), vim.inspect(actual)), 2)
  end
end

---@param text string
---@param part string
function M.contains(text, part)
  if not text:find(part, 1, true) then
    error(("expected %q in %q"):format(part, text), 2)
  end
end

--- Waits until `look` gives `expected`.
---@param look fun(): any
---@param expected any
function M.eventually(look, expected)
  vim.wait(TIMEOUT_MS, function()
    return vim.deep_equal(look(), expected)
  end, 5)
  M.equal(look(), expected)
end

--- Writes the files of a new project, and makes it the current folder.
---@param files table<string, string>
function M.project(files)
  local folder = vim.fn.tempname()
  vim.fn.mkdir(folder .. "/.git", "p")
  vim.fn.chdir(folder)
  for name, text in pairs(files) do
    vim.fn.writefile(vim.split(text, "\n"), name, "b")
  end
end

---@return vim.lsp.Client
function M.client()
  return vim.lsp.get_clients({ bufnr = 0 })[1]
end

---@param name string
function M.open(name)
  vim.cmd.edit(name)
  M.eventually(function()
    return M.client() ~= nil
  end, true)
end

--- Puts the cursor on the first `text` in the buffer, or where `\zs` is in that.
---@param text string
function M.go(text)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search("\\V\\C" .. text, "c") > 0, text)
end

---@param old string
---@param new string
function M.replace(old, new)
  M.go(old)
  local row, column = vim.fn.line(".") - 1, vim.fn.col(".") - 1
  vim.api.nvim_buf_set_text(0, row, column, row, column + #old, vim.split(new, "\n"))
end

---@param name? string The current buffer's by default.
---@return string
function M.text(name)
  local lines = vim.api.nvim_buf_get_lines(vim.fn.bufnr(name or "%"), 0, -1, true)
  return table.concat(lines, "\n") .. "\n"
end

--- The text that each error in the current buffer underlines.
---@return string[]
function M.underlined()
  return vim.tbl_map(function(it)
    return vim.api.nvim_buf_get_text(0, it.lnum, it.col, it.end_lnum, it.end_col, {})[1]
  end, vim.diagnostic.get(0, { severity = vim.diagnostic.severity.ERROR }))
end

---@param more? table
---@return table
function M.at_cursor(more)
  local params = vim.lsp.util.make_position_params(0, M.client().offset_encoding)
  return vim.tbl_extend("force", params, more or {})
end

--- The server's answer about the cursor's place.
---@param method string What follows `textDocument/`.
---@param more? table Other parameters.
---@return any
function M.ask(method, more)
  -- With 0 for the buffer, Neovim would ask before it has sent the latest edits.
  local params, buffer = M.at_cursor(more), vim.fn.bufnr()
  local reply = M.client():request_sync("textDocument/" .. method, params, TIMEOUT_MS, buffer)
  assert(reply, method)
  M.equal(reply.err, nil)
  return reply.result
end

--- Applies the first code action at the cursor whose title has `title` in it.
---@param title string
function M.act(title)
  ---@diagnostic disable-next-line: duplicate-set-field
  vim.ui.select = function(choices, _, choose)
    choose(vim.iter(choices):find(function(choice)
      return choice.action.title:find(title, 1, true) ~= nil
    end))
  end
  vim.lsp.buf.code_action()
end

---@param items table[]
---@param field string
---@return any[]
function M.each(items, field)
  return vim.tbl_map(function(item)
    return item[field]
  end, items)
end

return M
