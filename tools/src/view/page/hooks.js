/**
 * Where a script that extends the page adds its controls. They are asked for when a program comes
 * on show or a node is selected, and hidden in the frames of a program that has been replaced.
 * @type {{node: (row: Row) => Node[], key: (key: Declared) => Node[], event: (event: Declared) => Node[]}}
 */
const hooks = { node: () => [], key: () => [], event: () => [] };
