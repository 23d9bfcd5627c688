import { render } from "preact";
import { App } from "./app.tsx";
import { keepPlace } from "./memory.ts";

keepPlace();
render(<App />, document.getElementById("page") ?? document.body);
