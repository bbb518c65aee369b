// The picture as a file.

import { busy, sayError } from "./api.js";
import { html, onClick } from "./dom.js";

/** @import {Picture} from "./plot.js" */

const PNG_WIDTH = 2400;

/** @param {Picture} picture */
function svgFile({ element }) {
  const root = /** @type {SVGSVGElement} */ (element.cloneNode(true));
  const [, , width, height] = String(root.getAttribute("viewBox")).split(" ");
  for (const [name, value] of Object.entries({ width, height })) root.setAttribute(name, value);
  return new Blob([new XMLSerializer().serializeToString(root)], { type: "image/svg+xml" });
}

/**
 * @param {Picture} picture
 * @returns {Promise<Blob>}
 */
async function pngFile(picture) {
  const image = html("img", { src: URL.createObjectURL(svgFile(picture)) });
  await image.decode();
  const width = Math.max(PNG_WIDTH, image.width);
  const canvas = html("canvas", {
    width,
    height: Math.round((width * image.height) / image.width),
  });
  canvas.getContext("2d")?.drawImage(image, 0, 0, canvas.width, canvas.height);
  URL.revokeObjectURL(image.src);
  return new Promise((resolve, reject) =>
    canvas.toBlob((file) =>
      file ? resolve(file) : reject(new Error("The picture is too large.")),
    ),
  );
}

/** @param {Picture} picture */
export function startDownloads(picture) {
  const stem = picture.setup.trace.replace(/\.prv(\.gz)?$/, "");
  for (const [extension, make] of Object.entries({ svg: svgFile, png: pngFile })) {
    onClick(`#save-${extension}`, () =>
      busy(async () => {
        const href = URL.createObjectURL(await make(picture));
        html("a", { href, download: `${stem}.roofline.${extension}` }).click();
        URL.revokeObjectURL(href);
      }).catch(sayError),
    );
  }
}
