import type { Pane } from '@beckon/shared/protocol/pane';
import { MAX_PICTURE_BYTES, MAX_PICTURES_A_MESSAGE } from '@beckon/shared/protocol/picture-limits';
import { drafts, relay } from './data/index.ts';

/** Models scale a larger picture down themselves. */
const LONGEST_SIDE = 2000;
const THUMBNAIL_SIDE = 128;
const SHRINK_BY = 0.75;
const QUALITY = 0.85;

/** Saves pictures beside the agent at once, so that a draft need hold no more than their paths. */
export async function attach(pane: Pane, files: readonly File[]): Promise<void> {
  for (const file of files) {
    if (drafts.pictures(pane.uid).length >= MAX_PICTURES_A_MESSAGE) {
      throw new Error(`A message takes at most ${MAX_PICTURES_A_MESSAGE} pictures.`);
    }
    const bitmap = await createImageBitmap(file).catch(() => {
      throw new Error(`This browser cannot read “${file.name}” as a picture.`);
    });
    try {
      const saved = await relay.savePicture(pane.uid, fitted(bitmap, file.type));
      const others = drafts.pictures(pane.uid).filter(({ path }) => path !== saved.path);
      drafts.writePictures(pane, [
        ...others,
        { ...saved, thumbnail: draw(bitmap, THUMBNAIL_SIDE, 'image/jpeg') },
      ]);
    } finally {
      bitmap.close();
    }
  }
}

/** In base64. Drawing it anew also drops where a photo was taken. A screenshot stays a PNG if that fits. */
export function fitted(bitmap: ImageBitmap, type: string): string {
  let format = type === 'image/png' ? type : 'image/jpeg';
  let side = Math.min(LONGEST_SIDE, Math.max(bitmap.width, bitmap.height));
  for (;;) {
    const [, data = ''] = draw(bitmap, side, format).split(',');
    if ((data.length * 3) / 4 <= MAX_PICTURE_BYTES) return data;
    if (format === 'image/jpeg') side *= SHRINK_BY;
    format = 'image/jpeg';
  }
}

/** Gives a data URL. */
function draw(bitmap: ImageBitmap, longestSide: number, format: string): string {
  const scale = Math.min(1, longestSide / Math.max(bitmap.width, bitmap.height));
  const canvas = document.createElement('canvas');
  canvas.width = Math.max(1, Math.round(bitmap.width * scale));
  canvas.height = Math.max(1, Math.round(bitmap.height * scale));
  const context = canvas.getContext('2d');
  if (!context) throw new Error('This browser cannot scale the picture.');
  // In a JPEG, whatever is transparent would turn black.
  context.fillStyle = format === 'image/jpeg' ? 'white' : 'transparent';
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.imageSmoothingQuality = 'high';
  context.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  return canvas.toDataURL(format, QUALITY);
}
