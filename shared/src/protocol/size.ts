const MEGABYTE = 1024 * 1024;

/** An amount of memory, such as "312 MB" or "4.2 GB", in the binary units that the settings use. */
export function sizeInWords(bytes: number): string {
  const megabytes = Math.ceil(bytes / MEGABYTE);
  return megabytes < 1024 ? `${megabytes} MB` : `${Number((megabytes / 1024).toFixed(1))} GB`;
}
