-- Each case begins in guard.bt, in a new copy of the project in test.lua.

local editor = require("editor")
local ask, contains, each, equal = editor.ask, editor.contains, editor.each, editor.equal
local eventually, go, open, replace = editor.eventually, editor.go, editor.open, editor.replace

---@return string[]
local function completions()
  local list = ask("completion")
  return each(list.items or list, "label")
end

--- Each location as its file's name and the text there.
---@param locations lsp.Location[]
---@return string[]
local function places(locations)
  local items = vim.lsp.util.locations_to_items(locations, editor.client().offset_encoding)
  return vim.fn.sort(vim.tbl_map(function(it)
    return vim.fs.basename(it.filename) .. " " .. it.text:sub(it.col, it.end_col - 1)
  end, items))
end

---@type table<string, fun()>
local cases = {}

function cases.a_mistake_is_underlined_and_fixed()
  local original = editor.text()
  replace("здоровье", "здоровьее")
  eventually(editor.underlined, { "здоровьее" })
  editor.act("`здоровье`")
  eventually(editor.text, original)
  eventually(editor.underlined, {})
end

function cases.an_unsaved_import_counts_until_it_is_closed()
  open("словарь.bt")
  replace("警戒", "alert")
  open("guard.bt")
  eventually(editor.underlined, { "警戒" })
  vim.cmd("bwipeout! словарь.bt")
  eventually(editor.underlined, {})
end

function cases.completion_knows_what_fits()
  replace("Flee(2.5, pace)", "Flee(2.5, Pace.)")
  go("Pace.\\zs)")
  equal(vim.fn.sort(completions()), { "Hurry", "Walk" })
  replace("Pace.)", ")")
  go("2.5, \\zs)")
  local arguments = completions()
  assert(vim.list_contains(arguments, "pace") and not vim.list_contains(arguments, "sequence"))
  go("{ \\zsPatrol")
  local nodes = completions()
  assert(vim.list_contains(nodes, "Flee") and vim.list_contains(nodes, "sequence"))
  assert(not vim.list_contains(nodes, "здоровье"))
end

function cases.hover_describes_keys_and_nodes()
  go("здоровье")
  local key = ask("hover").contents.value
  contains(key, "здоровье: int = 100")
  contains(key, "What is left of the guard")
  contains(key:lower(), "wake")
  go("selector")
  contains(ask("hover").contents.value, "reactive selector")
end

function cases.signature_help_follows_the_argument()
  go("pace)")
  local help = ask("signatureHelp")
  contains(help.signatures[1].label, "Flee(speed: float, pace: Pace)")
  equal(help.signatures[1].activeParameter or help.activeParameter, 1)
end

function cases.definition_is_in_another_file()
  go("здоровье")
  vim.lsp.buf.definition()
  eventually(function()
    return { vim.fn.expand("%:t"), vim.fn.line("."), vim.fn.col(".") }
  end, { "словарь.bt", 4, 5 })
end

function cases.references_include_scenarios()
  go("здоровье")
  equal(places(ask("references", { context = { includeDeclaration = true } })), {
    "guard.bt здоровье",
    "guard.scenario здоровье",
    "словарь.bt здоровье",
  })
end

function cases.rename_reaches_files_that_are_not_open()
  go("здоровье")
  vim.lsp.buf.rename("体力")
  eventually(function()
    return editor.text():find("/* 🐑 */ 体力 < 30", 1, true) ~= nil
  end, true)
  contains(editor.text("словарь.bt"), "    体力: int = 100\n")
  contains(editor.text("guard.scenario"), "\nset 体力 = 10\n")
end

function cases.outline_and_folding_follow_the_blocks()
  equal(each(ask("documentSymbol"), "name"), { "Guard" })
  equal(each(ask("foldingRange"), "startLine"), { 2, 3 })
end

function cases.names_and_keywords_have_colors()
  for text, kind in pairs({ ["здоровье"] = "variable", Flee = "function", when = "keyword" }) do
    go(text)
    eventually(function()
      return each(vim.lsp.semantic_tokens.get_at_pos() or {}, "type")
    end, { kind })
  end
end

function cases.formatting_restores_the_layout()
  local original = editor.text()
  replace("        when /* 🐑 */ здоровье < 30", "when /* 🐑 */   здоровье<30")
  vim.lsp.buf.format({ timeout_ms = 20000 })
  equal(editor.text(), original)
end

function cases.a_hint_marks_what_keeps_agents_awake()
  eventually(function()
    return vim.tbl_map(function(hint)
      return hint.inlay_hint.position.line
    end, vim.lsp.inlay_hint.get({ bufnr = 0 }))
  end, { 5 })
end

function cases.a_scenario_is_checked_against_its_tree()
  open("guard.scenario")
  replace("здоровье", "здоровя")
  eventually(editor.underlined, { "здоровя" })
  assert(vim.list_contains(completions(), "здоровье"))
end

function cases.a_scenario_is_run_and_blessed()
  open("guard.scenario")
  local original = editor.text()
  replace("abort Patrol", "abort Flee")
  editor.act("Run")
  eventually(function()
    return each(vim.diagnostic.get(0), "lnum")
  end, { 4 })
  editor.act("Bless")
  eventually(editor.text, original)
  eventually(editor.underlined, {})
end

function cases.a_file_that_is_being_typed_gets_answers()
  local original = editor.text()
  vim.api.nvim_buf_set_lines(0, 0, -1, true, {})
  equal(ask("documentSymbol"), {})
  for length = 0, vim.fn.strchars(original), 3 do
    local lines = vim.split(vim.fn.strcharpart(original, 0, length), "\n")
    vim.api.nvim_buf_set_lines(0, 0, -1, true, lines)
    vim.fn.cursor(#lines, #lines[#lines] + 1)
    vim.tbl_map(ask, { "completion", "hover", "signatureHelp", "documentSymbol" })
  end
  equal(each(ask("documentSymbol"), "name"), { "Guard" })
end

function cases.cancelled_requests_are_answered()
  local client = editor.client()
  go("Patrol")
  for _ = 1, 50 do
    local _, id = client:request("textDocument/completion", editor.at_cursor(), function() end, 0)
    client:cancel_request(assert(id))
  end
  contains(ask("hover").contents.value, "action Patrol")
  eventually(function()
    return client.requests
  end, {})
end

function cases.a_deleted_file_lives_on_in_its_buffer()
  open("словарь.bt")
  vim.fn.delete("словарь.bt")
  open("guard.bt")
  replace("< 30", "< 40")
  go("Patrol")
  contains(ask("hover").contents.value, "action Patrol")
  vim.cmd("bwipeout! словарь.bt")
  eventually(function()
    return vim.list_contains(each(vim.diagnostic.get(0), "lnum"), 0)
  end, true)
end

return cases
