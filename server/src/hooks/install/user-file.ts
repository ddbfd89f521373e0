export { readUserFile, writeUserFile } from '../../config/user-file.ts';
