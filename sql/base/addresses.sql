-- Which URLs a webhook may have.

-- The networks that are not public. Workers get this list and check every address they dial.
create or replace function hookpost_private.refused_networks()
returns table (network cidr, kind text)
language sql
immutable
begin atomic
  values
    ('0.0.0.0/8'::cidr, 'reserved'),
    ('10.0.0.0/8', 'private'),
    ('100.64.0.0/10', 'carrier-grade NAT'),
    ('127.0.0.0/8', 'loopback'),
    ('169.254.0.0/16', 'link-local'),
    ('172.16.0.0/12', 'private'),
    ('192.0.0.0/24', 'reserved'),
    ('192.0.2.0/24', 'documentation'),
    ('192.88.99.0/24', 'reserved'),
    ('192.168.0.0/16', 'private'),
    ('198.18.0.0/15', 'reserved'),
    ('198.51.100.0/24', 'documentation'),
    ('203.0.113.0/24', 'documentation'),
    ('224.0.0.0/4', 'multicast'),
    ('240.0.0.0/4', 'reserved'),
    -- Public IPv6 is 2000::/3 alone; these three are all the rest.
    ('::/3', 'reserved'),
    ('4000::/2', 'reserved'),
    ('8000::/1', 'reserved'),
    ('::1/128', 'loopback'),
    ('fc00::/7', 'private'),
    ('fe80::/10', 'link-local'),
    ('ff00::/8', 'multicast'),
    -- Teredo and 6to4 tunnel to any IPv4 address.
    ('2001::/23', 'reserved'),
    ('2002::/16', 'reserved'),
    ('2001:db8::/32', 'documentation'),
    ('3fff::/20', 'documentation');
end;

-- The IPv4 address inside a mapped or NAT64 one; any other address as it is.
create or replace function hookpost_private.unwrapped(address inet)
returns inet
language sql
immutable
return case
  when address <<= '::ffff:0:0/96' then '0.0.0.0'::inet + (address - '::ffff:0:0'::inet)
  when address <<= '64:ff9b::/96' then '0.0.0.0'::inet + (address - '64:ff9b::'::inet)
  else address
end;

-- What kind of refused address this is, or null if it may be dialled.
create or replace function hookpost_private.address_refusal(address inet, allowed cidr[])
returns text
language sql
immutable
return (
  select r.kind
  from hookpost_private.refused_networks() r
  where hookpost_private.unwrapped(address) <<= r.network
    and not hookpost_private.unwrapped(address) <<= any (allowed)
  order by masklen(r.network) desc
  limit 1
);

-- The address that a lower-case host spells, or null if it is a name. URL parsers take every host
-- that ends in a number for an address (127.1, 0x7f000001), so only the plain spelling passes.
create or replace function hookpost_private.host_address(argument text, host text)
returns inet
language plpgsql
as $$
begin
  if host ~ '^[[][0-9a-f.]*:[0-9a-f:.]*[]]$' then
    return btrim(host, '[]')::inet;
  elsif host ~ '^((0|[1-9][0-9]{0,2})[.]){3}(0|[1-9][0-9]{0,2})[.]?$' then
    return rtrim(host, '.')::inet;
  elsif host ~ '(^|[.])([0-9]+|0x[0-9a-f]*)[.]?$' then
    perform hookpost_private.refuse_for('not_a_host', left(host, 80), argument, format('%s is an address in an unusual spelling', hookpost_private.shown(host)),
      'Use a public host name, or write the address as four decimal numbers.');
  elsif host !~ '^[a-z0-9_-]{1,63}([.][a-z0-9_-]{1,63})*[.]?$' or length(rtrim(host, '.')) > 253 then
    perform hookpost_private.refuse_for('not_a_host', left(host, 80), argument, format('%s is not a host name', hookpost_private.shown(host)));
  end if;
  return null;
exception when invalid_text_representation then
  perform hookpost_private.refuse_for('not_a_host', left(host, 80), argument, format('%s is not an IP address', hookpost_private.shown(host)));
  return null;
end
$$;

-- The URL as it is saved: trimmed, with scheme and host in lower case. Errors show no more of it
-- than the host, since the rest may hold a token.
create or replace function hookpost_private.checked_url(argument text, url text, allowed cidr[])
returns text
language plpgsql
as $$
declare
  use_public constant text := 'Use a public host, or add its network to hookpost.settings.allowed_networks.';
  parts text[];
  scheme text;
  authority text[];
  host text;
  address inet;
  refusal text;
  is_allowed boolean;
begin
  url := hookpost_private.checked_line(argument, url, 2048);
  parts := regexp_match(url, '^([A-Za-z]+)://([^/?#]*)(.*)$');
  scheme := lower(parts[1] collate "C");
  if scheme is null or scheme not in ('https', 'http') then
    perform hookpost_private.refuse_for('not_https', '', argument, 'must be an absolute URL that starts with https://');
  elsif url like '% %' then
    perform hookpost_private.refuse_for('space', '', argument, 'must not contain spaces', 'Write a space as %20.');
  elsif hookpost_private.first_invisible(url) is not null then
    perform hookpost_private.refuse_for('invisible', hookpost_private.first_invisible(url), argument,
      'has the invisible character ' || hookpost_private.first_invisible(url), 'Type that part again.');
  elsif parts[2] like '%@%' then
    perform hookpost_private.refuse_for('password', '', argument, 'must not contain a user or password',
      'Put the credentials into a custom Authorization header.');
  elsif parts[2] ~ '[^[:ascii:]]' then
    perform hookpost_private.refuse_for('not_a_host', left(parts[2], 80), argument, 'the host must be ASCII',
      'Write an international name in punycode (xn--...).');
  end if;

  authority := regexp_match(lower(parts[2] collate "C"), '^([[].*[]]|[^:]*)(?::([0-9]{0,5}))?$');
  if authority is null or nullif(authority[2], '')::integer not between 1 and 65535 then
    perform hookpost_private.refuse_for('port', '', argument, 'the port must be a number from 1 to 65535');
  end if;
  host := authority[1];
  address := hookpost_private.host_address(argument, host);

  if address is not null then
    host := case family(address) when 6 then '[' || host(address) || ']' else host(address) end;
    is_allowed := hookpost_private.unwrapped(address) <<= any (allowed);
    refusal := hookpost_private.address_refusal(address, allowed);
    if refusal is not null then
      perform hookpost_private.refuse_by_setting('not_public', host, argument, format('%s is a %s address', host(address), refusal), use_public);
    end if;
  elsif host ~ '(^|[.])localhost[.]?$' then
    is_allowed := '127.0.0.1'::inet <<= any (allowed) or '::1'::inet <<= any (allowed);
    if not is_allowed then
      perform hookpost_private.refuse_by_setting('not_public', host, argument, format('%s is a loopback name', host), use_public);
    end if;
  elsif cardinality(allowed) = 0 and host ~ '^[^.]+[.]?$|[.](local|localdomain|internal|home[.]arpa)[.]?$' then
    -- Where some network is allowed, such a name may lead into it. The worker then decides.
    perform hookpost_private.refuse_by_setting('not_public', host, argument, format('%s is a local name', host), use_public);
  end if;

  if scheme = 'http' and is_allowed is not true then
    perform hookpost_private.refuse_by_setting('not_https', '', argument, 'must use https',
      'Plain http is for localhost and addresses inside hookpost.settings.allowed_networks.');
  end if;
  return scheme || '://' || host || coalesce(':' || nullif(authority[2], '')::integer, '') || parts[3];
end
$$;

-- A stored URL has its host in lower case and no user.
create or replace function hookpost_private.url_host(url text)
returns text
language sql
immutable
return substring(url from E'://(\\[[^]]*\\]|[^:/?#]*)');

-- A URL for those who may not edit its webhook: the origin, and the first segment if that is short. The
-- rest may be a credential, as a Slack URL's is. An ellipsis stands for a path that is left out.
create or replace function hookpost_private.shortened_url(url text)
returns text
language sql
immutable
return (
  select p.parts[1] || case when p.parts[2] in ('', '/') then p.parts[2] else '/…' end
  from regexp_match(url, E'^([^/]*//[^/?#]*(?:/[^/\\\\?#]{1,15}(?=[/\\\\?#]|$))?)([^?#]*)') p (parts)
);

create or replace function hookpost_private.url_encoded(value text)
returns text
language plpgsql
immutable
as $$
begin
  if value !~ '[^A-Za-z0-9._~-]' then
    return value;
  end if;
  return (
    select string_agg(
      case when c ~ '[A-Za-z0-9._~-]' then c else upper(regexp_replace(encode(convert_to(c, 'UTF8'), 'hex'), '..', E'%\\&', 'g')) end,
      '' order by n
    )
    from string_to_table(value, null) with ordinality chars (c, n)
  );
end
$$;
