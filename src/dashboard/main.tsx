import { render, type VNode } from "preact";
import { LocationProvider } from "preact-iso/router";
import { App } from "./shell/app.tsx";
import { LinkLogin, logInByLink } from "./shell/link-login.tsx";
import { applyTheme } from "./shell/theme.tsx";
import { Admin } from "./teams/admin.tsx";
import { Login } from "./teams/login.tsx";
import "./styles/index.css";

const app = (
  <LocationProvider>
    <App />
  </LocationProvider>
);

const PAGES: Record<string, VNode> = { login: <Login />, "link-login": <LinkLogin />, admin: <Admin /> };

applyTheme();
void logInByLink().then(() => render(PAGES[document.body.dataset.page ?? ""] ?? app, document.body));
