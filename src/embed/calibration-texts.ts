/** Two wordings each of facts that have nothing to do with each other, of the kind that a store holds. */
export const PARAPHRASES: [string, string][] = [
  ["The staging database listens on port 5433.", "Staging's database accepts connections on port 5433."],
  [
    "Run the migrations before you deploy a new release.",
    "Before deploying a release, apply the migrations.",
  ],
  ["Login tokens expire after fifteen minutes.", "A login token is valid for 15 minutes and then expires."],
  ["The build fails when the cache folder is full.", "A full cache directory makes the build break."],
  [
    "We chose Redis for the job queue because it is simple to run.",
    "The job queue uses Redis, since operating it is easy.",
  ],
  [
    "The team prefers small pull requests with one reviewer.",
    "Pull requests should be kept small and need a single review.",
  ],
  [
    "Invoices are emailed to customers on the first of each month.",
    "Customers get their invoice by email at the start of every month.",
  ],
  [
    "The flaky test was caused by a race between two threads.",
    "A race condition between two threads made the test fail at random.",
  ],
  [
    "Uploaded images are resized to 800 pixels wide.",
    "Every picture that is uploaded gets scaled to a width of 800 pixels.",
  ],
  ["Backups run every night and are kept for thirty days.", "Nightly backups are retained for a month."],
  [
    "The mobile app crashes when the user rotates the screen.",
    "Turning the phone to landscape makes the app crash.",
  ],
  [
    "Indent Python code with four spaces, never with tabs.",
    "Python files use four spaces for indentation instead of tabs.",
  ],
  [
    "The API allows one hundred requests a minute for each key.",
    "Each API key is rate limited to 100 requests per minute.",
  ],
  [
    "Store all timestamps in UTC and convert them for display.",
    "Times are saved as UTC and only converted when they are shown.",
  ],
  [
    "The certificate must be renewed before it expires in March.",
    "Renew the certificate in time, as it expires in March.",
  ],
  [
    "The memory leak came from event listeners that were never removed.",
    "Event listeners were not unregistered, so memory kept growing.",
  ],
];

/** The first facts above, in other languages. */
export const TRANSLATIONS = [
  "Die Datenbank der Testumgebung lauscht auf Port 5433.",
  "Выполните миграции перед развёртыванием новой версии.",
  "登录令牌在十五分钟后过期。",
  "La compilación falla cuando la carpeta de caché está llena.",
];
