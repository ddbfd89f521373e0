// Plasmo finds a page only under this name. There is no React in it.
import '../common/page.css';
import { followTheme } from '../common/theme.ts';
import './bk-options.ts';

followTheme();
document.body.append(document.createElement('bk-options'));
