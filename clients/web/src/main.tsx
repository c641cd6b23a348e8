import { render } from "preact";
import "./styles/base.css";
import { App } from "./app";
import { forgetOldWitnesses } from "./results/witness";
import { restoreIdentity } from "./state/identity";

render(<App />, document.getElementById("app") as HTMLElement);
restoreIdentity();
forgetOldWitnesses();
