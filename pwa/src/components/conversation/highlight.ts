const MAX_MARKS = 500;

/** Marks a text wherever it is drawn, without touching the nodes that Lit owns. Older browsers mark nothing. */
export function highlight(root: Node, text: string): void {
  if (!('highlights' in CSS)) return;
  const sought = text.toLowerCase();
  const ranges: Range[] = [];
  const nodes = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
  while (sought && ranges.length < MAX_MARKS && nodes.nextNode()) {
    const node = nodes.currentNode as Text;
    const content = node.data.toLowerCase();
    for (let at = content.indexOf(sought); at >= 0; at = content.indexOf(sought, at + sought.length)) {
      // A few letters grow in lower case.
      if (at + sought.length > node.length || ranges.length >= MAX_MARKS) break;
      const range = new Range();
      range.setStart(node, at);
      range.setEnd(node, at + sought.length);
      ranges.push(range);
    }
  }
  CSS.highlights.set('sought', new Highlight(...ranges));
}
