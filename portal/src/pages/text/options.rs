//! The texts of a webhook's rarer fields: its body, its order and the way to its receiver.

texts! {
    []

    svix_help: "Also sends the svix- headers that receivers built for Svix read.",
        "Sendet zusätzlich die svix-Header, die für Svix gebaute Empfänger lesen.";

    // The body and the order
    body_and_order: "Body, version and order", "Inhalt, Version und Reihenfolge";
    ready_template: "Start from a ready template", "Mit einer fertigen Vorlage beginnen";
    no_ready_template: "Keep the template below", "Vorlage unten beibehalten";
    payload: "Payload alone", "Nur die Nutzdaten";
    thin: "Thin: IDs and the link", "Schlank: IDs und der Link";
    template: "Template", "Vorlage";
    template_help: "JSON that is sent in place of the usual body. A placeholder such as {{event}} or {{data.lines.0.sku}} becomes that value. After its path may come | max 100, | default \\\"text\\\" and | slack. Leave it empty for the usual body.",
        "JSON, das statt des üblichen Inhalts gesendet wird. Ein Platzhalter wie {{event}} oder {{data.lines.0.sku}} wird durch diesen Wert ersetzt. Nach dem Pfad können | max 100, | default \\\"Text\\\" und | slack folgen. Leer gilt der übliche Inhalt.";
    ready_help: "A chat template also sets a rate limit of 1, if there is none.", "Eine Chat-Vorlage setzt auch ein Ratenlimit von 1, falls keines gilt.";
    preview_event: "Preview with", "Vorschau mit";
    any_event: "A type that it gets", "Einem abonnierten Typ";
    preview_of: "Preview of {}, version {}. Nothing is saved yet.", "Vorschau von {}, Version {}. Noch ist nichts gespeichert.";
    no_example: "There is no example of this version, so its data is empty.", "Zu dieser Version gibt es kein Beispiel, daher sind die Daten leer.";
    show_preview: "Show a preview", "Vorschau anzeigen";
    preview: "Preview with an example. Nothing is saved yet.", "Vorschau mit einem Beispiel. Noch ist nichts gespeichert.";
    version: "Payload version", "Version der Nutzdaten";
    no_version: "Each event’s own", "Die des jeweiligen Ereignisses";
    version_help: "An event that does not come in this version is sent in its own.",
        "Ein Ereignis, das es in dieser Version nicht gibt, wird in seiner eigenen gesendet.";
    ordered: "Send in order", "In Reihenfolge senden";
    ordered_help: "Events about the same thing are sent one at a time. One that fails holds up those behind it, until it succeeds or fails for good.",
        "Ereignisse zur selben Sache werden nacheinander gesendet. Schlägt eines fehl, warten die folgenden, bis es zugestellt oder endgültig gescheitert ist.";
    waits_for: "Waits for", "Wartet auf";
    envelope: "Event, before the template", "Ereignis, vor der Vorlage";

    // The way to the receiver
    network: "OAuth and certificate", "OAuth und Zertifikat";
    oauth: "OAuth", "OAuth";
    oauth_help: "If your receiver asks for a token from the client-credentials grant. To turn it off, empty the token URL and the client ID.",
        "Falls Ihr Empfänger ein Token aus dem Client-Credentials-Verfahren verlangt. Zum Abschalten leeren Sie Token-URL und Client-ID.";
    token_url: "Token URL", "Token-URL";
    client_id: "Client ID", "Client-ID";
    client_secret: "Client secret", "Client-Secret";
    client_secret_help: "The saved one is never shown. It stays unless you give a new one, and a new URL or token URL needs it again.",
        "Das gespeicherte wird nie angezeigt. Es bleibt, solange Sie kein neues angeben; bei einer neuen URL oder Token-URL ist es erneut nötig.";
    scope: "Scope", "Scope";
    audience: "Audience", "Audience";
    resource: "Resource", "Resource";
    client_auth: "Send the ID and secret", "ID und Secret senden";
    auth_basic: "In a Basic header", "Im Basic-Header";
    auth_post: "In the body", "Im Inhalt der Anfrage";
    ca_certificate: "CA certificate", "CA-Zertifikat";
    ca_certificate_help: "Your own authority, or your receiver’s self-signed certificate, as PEM text. It is trusted for this webhook alone.",
        "Ihre eigene Zertifizierungsstelle oder das selbstsignierte Zertifikat Ihres Empfängers, als PEM-Text. Es gilt nur für diesen Webhook.";
}
