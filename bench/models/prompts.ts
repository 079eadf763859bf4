// A small store in three languages, with a prompt for each note in other words than its own, and small talk.

export const NOTES: Record<string, [title: string, body: string, prompt: string][]> = {
  en: [
    [
      "Migrations run before a release",
      "Apply the database migrations first, then deploy. Otherwise the new version crashes at start.",
      "Ship the new version to production, it adds a column to the database",
    ],
    [
      "Money is stored in cents",
      "Amounts are whole numbers of cents, never floats, because rounding errors broke the invoices.",
      "Add a field for the discount amount to the invoice",
    ],
    [
      "Sessions expire after 30 minutes",
      "An idle user is logged out after 30 minutes. The security review asked for that.",
      "Customers complain that they have to sign in again all the time",
    ],
    [
      "Tests need the time zone UTC",
      "The date tests fail in any other time zone. Set TZ=UTC before running them.",
      "Why do the calendar tests fail on my laptop but pass in CI?",
    ],
    [
      "Uploaded images are resized in a worker",
      "Resizing during the request blocked the server. A background queue makes the thumbnails.",
      "Generate a smaller preview when someone uploads a photo",
    ],
    [
      "No personal data in logs",
      "Email addresses and names must not be logged. Log the user's id instead.",
      "Write the customer's email to the log when a payment fails",
    ],
  ],
  de: [
    [
      "Migrationen laufen vor dem Release",
      "Erst die Datenbankmigrationen anwenden, dann ausliefern. Sonst stürzt die neue Version beim Start ab.",
      "Bring die neue Version in Produktion, sie fügt der Datenbank eine Spalte hinzu",
    ],
    [
      "Geld wird in Cent gespeichert",
      "Beträge sind ganze Zahlen in Cent, nie Gleitkommazahlen, weil Rundungsfehler die Rechnungen verfälscht haben.",
      "Füge der Rechnung ein Feld für den Rabattbetrag hinzu",
    ],
    [
      "Sitzungen laufen nach 30 Minuten ab",
      "Ein untätiger Benutzer wird nach 30 Minuten abgemeldet. Das hat die Sicherheitsprüfung verlangt.",
      "Kunden beschweren sich, dass sie sich ständig neu einloggen müssen",
    ],
    [
      "Tests brauchen die Zeitzone UTC",
      "Die Datumstests schlagen in jeder anderen Zeitzone fehl. Vorher TZ=UTC setzen.",
      "Warum scheitern die Kalendertests auf meinem Laptop, aber nicht in der CI?",
    ],
    [
      "Hochgeladene Bilder verkleinert ein Worker",
      "Das Verkleinern während der Anfrage hat den Server blockiert. Eine Warteschlange erzeugt die Miniaturen.",
      "Erzeuge eine kleinere Vorschau, wenn jemand ein Foto hochlädt",
    ],
    [
      "Keine personenbezogenen Daten im Protokoll",
      "E-Mail-Adressen und Namen dürfen nicht protokolliert werden. Stattdessen die Benutzer-ID verwenden.",
      "Schreib die E-Mail des Kunden ins Log, wenn eine Zahlung fehlschlägt",
    ],
  ],
  zh: [
    [
      "发布前先执行迁移",
      "先执行数据库迁移，再部署。否则新版本启动时会崩溃。",
      "把新版本上线到生产环境，它给数据库加了一列",
    ],
    [
      "金额以分为单位存储",
      "金额一律用整数的分，不用浮点数，因为舍入误差曾导致发票出错。",
      "给发票加一个折扣金额的字段",
    ],
    ["会话在三十分钟后过期", "用户闲置三十分钟后会被登出。这是安全审查的要求。", "客户抱怨总是要重新登录"],
    [
      "测试需要 UTC 时区",
      "日期测试在其他时区都会失败。运行前请设置 TZ=UTC。",
      "为什么日历测试在我的笔记本上不通过，在 CI 里却没问题？",
    ],
    [
      "上传的图片由后台任务缩放",
      "在请求中缩放会阻塞服务器。缩略图由后台队列生成。",
      "有人上传照片时生成一个小一点的预览",
    ],
    [
      "日志里不得有个人数据",
      "不得记录邮箱地址和姓名，请改为记录用户 ID。",
      "支付失败时把客户的电子邮件写进日志",
    ],
  ],
};

export const SMALL_TALK: Record<string, string[]> = {
  de: [
    "Hallo!",
    "Guten Morgen, wie geht es dir?",
    "Danke, das sieht gut aus",
    "Ja, mach weiter",
    "Nein, lass das",
    "Super, vielen Dank!",
    "Erzähl mir einen Witz",
    "Wie wird das Wetter morgen?",
    "Ich hole mir kurz einen Kaffee",
    "Bis später",
    "Kannst du das noch einmal erklären?",
    "Okay, klingt gut",
  ],
  zh: [
    "你好！",
    "早上好，最近怎么样？",
    "谢谢，看起来不错",
    "好的，继续",
    "不，别这样做",
    "太好了，非常感谢！",
    "给我讲个笑话",
    "明天天气怎么样？",
    "我去倒杯咖啡",
    "回头见",
    "能再解释一遍吗？",
    "行，听起来可以",
  ],
};
