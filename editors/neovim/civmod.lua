-- Starts `civmod lsp` in Neovim 0.11 or later. Put this in your configuration's `plugin/` folder.

vim.filetype.add({ extension = { modinfo = "xml" } })

---@param name string
---@return boolean
local function marks_project(name)
  return name == "civmod.toml" or name:lower():match("%.modinfo$") ~= nil
end

vim.lsp.config("civmod", {
  cmd = { "civmod", "lsp" },
  filetypes = { "xml", "sql", "javascript", "css", "html" },
  ---@param buffer integer
  ---@param start fun(root: string)
  root_dir = function(buffer, start)
    local root = vim.fs.root(buffer, marks_project)
    if root then
      start(root)
    end
  end,
})
vim.lsp.enable("civmod")
