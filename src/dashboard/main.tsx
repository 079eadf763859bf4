import { render } from "preact";
import { LocationProvider } from "preact-iso/router";
import { App } from "./shell/app.tsx";
import { applyTheme } from "./shell/theme.tsx";
import { Admin } from "./teams/admin.tsx";
import { Login } from "./teams/login.tsx";
import "./styles/index.css";

const app = (
  <LocationProvider>
    <App />
  </LocationProvider>
);

applyTheme();
render({ login: <Login />, admin: <Admin /> }[document.body.dataset.page ?? ""] ?? app, document.body);
