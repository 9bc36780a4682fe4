-- Edits a mod in a real Neovim. From the repository, with `civmod` on the PATH:
-- nvim --clean --headless -l editors/neovim/test.lua

local repository = vim.fn.getcwd()
local folder = vim.fn.tempname() .. "/Sid Meier's Zoë"
vim.fn.mkdir(folder, "p")
vim.env.CIVMOD_GAME = repository .. "/fixtures/game"
vim.env.CIVMOD_CACHE_DIR = vim.fn.tempname()
vim.fn.writefile({
  '<Mod id="m" version="1" xmlns="ModInfo"><ActionCriteria><Criteria id="always"><AlwaysMet/></Criteria>',
  '</ActionCriteria><ActionGroups><ActionGroup id="g" scope="game" criteria="always"><Actions>',
  "<UpdateDatabase><Item>é.xml</Item></UpdateDatabase></Actions></ActionGroup></ActionGroups></Mod>",
}, folder .. "/m.modinfo")
vim.fn.writefile({ "\239\187\191<Database>\r", "\r", "</Database>\r" }, folder .. "/é.xml")
dofile(repository .. "/editors/neovim/civmod.lua")
vim.cmd.edit(vim.fn.fnameescape(folder .. "/é.xml"))

---@param what string
---@param holds fun(): any
local function expect(what, holds)
  assert(vim.wait(30000, function() return holds() and true or false end, 10), "never saw: " .. what)
  print("ok: " .. what .. "\n")
end

--- Replaces the second line, and puts the cursor at the `|`.
---@param marked string
local function type_line(marked)
  vim.api.nvim_buf_set_lines(0, 1, 2, true, { (marked:gsub("|", "")) })
  vim.api.nvim_win_set_cursor(0, { 2, marked:find("|", 1, true) - 1 })
end

---@param method string
---@return table
local function ask(method)
  local answers = vim.lsp.buf_request_sync(0, method, vim.lsp.util.make_position_params(0, "utf-16"), 30000)
  return select(2, next(assert(answers))).result
end

---@param code string
---@return vim.Diagnostic?
local function finding(code)
  return vim.iter(vim.diagnostic.get(0)):find(function(found) return found.code == code end)
end

expect("the server attaches", function() return #vim.lsp.get_clients({ bufnr = 0 }) == 1 end)

local lead = '<!-- é𝔸 --><Constructibles><Update><Where ConstructibleType="BUILDING_KILN"/><Set '
local tail = "/></Update></Constructibles>"
type_line(lead .. '|Upgrde="BUILDING_WELL"' .. tail)
expect("a mistake in unsaved text, at its byte", function()
  return finding("unknown-column") and finding("unknown-column").col == #lead
end)

vim.lsp.buf.code_action({ apply = true })
expect("a quick fix", function() return vim.fn.getline(2) == lead .. 'Upgrade="BUILDING_WELL"' .. tail end)
expect("the mistake goes", function() return not finding("unknown-column") end)

type_line(lead .. 'Upgrade="BUILDING_W|ELL"' .. tail)
expect("hover", function() return ask("textDocument/hover").contents.value:find("Cost%s+20") end)

vim.lsp.buf.references(nil, { on_list = function(list) vim.g.references = #list.items end })
expect("references in the mod and the game", function() return (vim.g.references or 0) >= 5 end)

type_line(lead .. 'Upgrade="wel| ')
vim.lsp.util.apply_text_edits({ ask("textDocument/completion").items[1].textEdit }, vim.fn.bufnr(), "utf-16")
expect("completion in a half-typed tag", function() return vim.fn.getline(2) == lead .. 'Upgrade="BUILDING_WELL ' end)

type_line(lead .. 'Upgrade="BUILDING_W|ELL"' .. tail)
vim.lsp.buf.definition()
expect("a definition in the game's files", function()
  return vim.fn.expand("%:t") == "well.xml" and vim.fn.line(".") == 7 and vim.fn.expand("<cword>") == "BUILDING_WELL"
end)

vim.cmd.edit(vim.fn.fnameescape(folder .. "/m.modinfo"))
type_line((vim.fn.getline(2):gsub('"always"', '"alw|yas"')))
expect("a mistake in the modinfo", function() return finding("undefined-criteria") end)
