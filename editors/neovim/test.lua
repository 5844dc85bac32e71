-- Tests `treeherd lsp` in Neovim, set up with the manual's lines. Run by .ci/editors.

local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
package.path = here .. "/?.lua;" .. package.path
local editor = require("editor")

local manual = table.concat(vim.fn.readfile(here .. "/../../docs/editors.md"), "\n")
assert(loadstring(manual:match("```lua\n(.-)```")))()
vim.o.swapfile = false
vim.opt.shortmess:append("F")

-- Characters of two, three and four bytes come before names on their lines.
local FILES = {
  ["словарь.bt"] = [[
enum Pace { Walk, Hurry }
blackboard {
    /// What is left of the guard.
    здоровье: int = 100
    pace: Pace
    警戒: bool
}
action Patrol
action Flee(speed: float, pace: Pace)
condition Hears(sound: string)
]],
  ["guard.bt"] = [[
import "словарь.bt"

tree Guard {
    reactive selector {
        when /* 🐑 */ здоровье < 30 { Flee(2.5, pace) }
        when 警戒 && Hears("🐺") { Patrol }
        Patrol
    }
}
]],
  ["guard.scenario"] = [[
tick
> start Patrol
set здоровье = 10
tick
> abort Patrol
> start Flee(speed: 2.5, pace: Pace.Walk)
]],
}

---@class Setup
---@field encoding lsp.PositionEncodingKind The only one that the editor offers.
---@field line_end string

---@type table<string, Setup>
local SETUPS = {
  ["UTF-8, LF"] = { encoding = "utf-8", line_end = "\n" },
  ["UTF-16, CRLF"] = { encoding = "utf-16", line_end = "\r\n" },
}

---@param setup Setup
---@param test fun()
local function run(setup, test)
  editor.project(vim.tbl_map(function(text)
    return (text:gsub("\n", setup.line_end))
  end, FILES))
  editor.open("guard.bt")
  local client = editor.client()
  editor.equal(client.offset_encoding, setup.encoding)
  test()
  assert(not client:is_stopped(), "the server has ended")
end

local failures = 0
for label, setup in vim.spairs(SETUPS) do
  local general = { positionEncodings = { setup.encoding } }
  vim.lsp.config("treeherd", { capabilities = { general = general } })
  for name, test in vim.spairs(require("cases")) do
    local passed, why = xpcall(run, debug.traceback, setup, test)
    print(("%s: %s (%s)"):format(passed and "ok" or "FAILED", name, label))
    if not passed then
      print(why)
      failures = failures + 1
    end
    vim.cmd("silent %bwipeout!")
    vim.lsp.stop_client(vim.lsp.get_clients())
    editor.eventually(vim.lsp.get_clients, {})
  end
end
print(("%d failed\n"):format(failures))
vim.cmd.cquit({ count = math.min(failures, 1) })
