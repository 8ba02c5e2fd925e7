<w:p><w:r><w:rPr><w:vanish/></w:rPr></w:r><w:r><w:txbxContent><w:p/></w:txbxContent></w:r></w:p><table:table-cell><text:h>A</text:h></table:table-cell>
