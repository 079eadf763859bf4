import { render } from "preact";

render(<h1>Inkwell</h1>, document.body);
