// The game's images and fonts. Tints arrive baked in, so nothing here needs a filter.

/** @typedef {{ size: [number, number], url?: string }} Picture */

/** Fonts belong to the whole document, so each HUD on it names its own apart. */
const uniqueName = () => `becalm-${Math.random().toString(36).slice(2)}`;

/** @param {(id: number) => void} changed Called when an image or a font has become ready. */
export function createMedia(changed) {
  const prefix = uniqueName();
  /** @type {Map<number, Picture>} */
  const images = new Map();
  /** @type {Map<number, FontFace>} */
  const fonts = new Map();
  const family = (/** @type {number} */ id) => `${prefix}-${id}`;

  /** @param {number} id */
  function release(id) {
    const [url, font] = [images.get(id)?.url, fonts.get(id)];
    if (url) URL.revokeObjectURL(url);
    if (font) document.fonts.delete(font);
    images.delete(id);
    fonts.delete(id);
  }

  return {
    family,
    release,
    image: (/** @type {number} */ id) => images.get(id),

    /**
     * @param {{ id: number, size: [number, number] }} image
     * @param {Uint8Array<ArrayBuffer>} pixels
     */
    async addImage({ id, size }, pixels) {
      release(id);
      /** @type {Picture} */
      const picture = { size };
      images.set(id, picture);
      changed(id);
      const canvas = new OffscreenCanvas(...size);
      const bytes = new Uint8ClampedArray(pixels.buffer, pixels.byteOffset, pixels.length);
      canvas.getContext("2d", { willReadFrequently: true })?.putImageData(new ImageData(bytes, ...size), 0, 0);
      const file = await canvas.convertToBlob();
      if (images.get(id) !== picture) return;
      picture.url = URL.createObjectURL(file);
      changed(id);
    },

    /**
     * @param {{ id: number, bold: boolean }} font
     * @param {Uint8Array<ArrayBuffer>} file
     */
    async addFont({ id, bold }, file) {
      release(id);
      // The browser thickens a face for any weight above those that it claims.
      const face = new FontFace(family(id), file, { weight: bold ? "1 1000" : "400" });
      fonts.set(id, face);
      document.fonts.add(face);
      try {
        await face.loaded;
        if (fonts.get(id) === face) changed(id);
      } catch (error) {
        console.warn(`a font of the HUD is damaged, and the system's stands in: ${error}`);
      }
    },

    destroy: () => [...images.keys(), ...fonts.keys()].forEach(release),
  };
}
