// A record's full text: a PDF kept in the project, or a link.
import { apiUrl, pdfLimit, send, uploadPdf } from "../api.js";
import { $, bytes, fill, h, icon } from "../dom.js";
import { action, button, complain, dropZone } from "../parts.js";
import { outLink } from "../text.js";

export const fullTextLinks = ({ id, attachment: { name, size, url } }) => [
  size > 0 && outLink(apiUrl("pdf", { id }), name || "Open the PDF"),
  /^https?:/i.test(url) && outLink(url, url.split("/")[2]),
];

export function drawAttachment(doc, onChange) {
  $("attachment").hidden = doc?.stage !== "full_text";
  if ($("attachment").hidden) return;
  const { id, attachment } = doc;
  const url = h("input", { type: "url", required: true, placeholder: "or paste a link", "aria-label": "Link to the full text" });
  const attachPdf = ([file]) => uploadPdf(id, file).then(onChange, complain);
  const attachLink = action(() => send("PUT", "link", { url: url.value }, { id }).then(onChange));
  const detach = () => send("DELETE", "attachment", undefined, { id }).then(onChange);
  fill($("attachment"), h("h2.eyebrow", {}, "Full text"), attachment
    ? h("p.row.apart", {}, fullTextLinks(doc), button("Remove", detach, ".quiet.mini"))
    : [dropZone("Attach the PDF", `Up to ${bytes(pdfLimit)}`, attachPdf, { accept: ".pdf" }),
       h("form.inline", { onsubmit: attachLink }, url, h("button.quiet", { "aria-label": "Attach the link" }, icon("plus")))]);
}
