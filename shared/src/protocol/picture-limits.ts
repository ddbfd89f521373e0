/** In base64, this fits the 1 MiB that any request may have. */
export const MAX_PICTURE_BYTES = 750_000;
export const MAX_PICTURES_A_MESSAGE = 4;
