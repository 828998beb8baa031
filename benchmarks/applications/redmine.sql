-- Redmine's data as records. redmine.py adds the custom fields' values and the roles' permissions.
SELECT 'issue/' || i.id AS record, subject AS name, i.description, start_date AS "start date", due_date AS "due date",
    done_ratio AS done, estimated_hours AS "estimated time", parent_id AS parent, is_private AS private,
    (SELECT name FROM projects WHERE id = project_id) AS project,
    (SELECT name FROM trackers WHERE id = tracker_id) AS tracker,
    (SELECT name FROM issue_statuses WHERE id = status_id) AS status,
    (SELECT name FROM enumerations WHERE id = priority_id) AS priority,
    (SELECT name FROM issue_categories WHERE id = category_id) AS category,
    (SELECT name FROM versions WHERE id = fixed_version_id) AS version,
    (SELECT firstname || ' ' || lastname FROM users WHERE id = assigned_to_id) AS assignee,
    (SELECT group_concat(notes, char(10)) FROM journals WHERE journalized_id = i.id AND notes != '') AS comments,
    (SELECT group_concat(relation_type || ' ' || issue_to_id) FROM issue_relations WHERE issue_from_id = i.id) AS relations,
    (SELECT group_concat(firstname || ' ' || lastname, ', ') FROM watchers JOIN users ON users.id = user_id
        WHERE watchable_type = 'Issue' AND watchable_id = i.id) AS watchers
FROM issues i;
SELECT 'project/' || p.id AS record, name, description, homepage, is_public AS public, parent_id AS parent,
    CASE status WHEN 1 THEN 'active' WHEN 5 THEN 'closed' ELSE 'archived' END AS status,
    inherit_members AS "inherits members", default_version_id AS version, default_assigned_to_id AS assignee,
    (SELECT group_concat(name) FROM (SELECT name FROM enabled_modules WHERE project_id = p.id ORDER BY 1)) AS modules,
    (SELECT group_concat(tracker_id) FROM projects_trackers WHERE project_id = p.id) AS trackers
FROM projects p;
SELECT 'member/' || m.id AS record, trim(firstname || ' ' || lastname) AS name,
    (SELECT name FROM projects WHERE id = project_id) AS project,
    (SELECT group_concat(name, ', ') FROM member_roles JOIN roles ON roles.id = role_id WHERE member_id = m.id) AS roles
FROM members m JOIN users ON users.id = user_id;
SELECT 'news/' || id AS record, title AS name, summary, description,
    (SELECT group_concat(content, char(10)) FROM comments WHERE commented_id = news.id) AS comments
FROM news;
SELECT 'user/' || u.id AS record, firstname || ' ' || lastname AS name, login, admin, language,
    CASE status WHEN 1 THEN 'active' WHEN 2 THEN 'registered' ELSE 'locked' END AS status,
    mail_notification AS notifications, time_zone AS "time zone", coalesce(hide_mail, 1) AS "hides email",
    (SELECT group_concat(address) FROM email_addresses WHERE user_id = u.id) AS email
FROM users u LEFT JOIN user_preferences ON user_id = u.id WHERE type = 'User';
SELECT 'group/' || g.id AS record, lastname AS name,
    (SELECT group_concat(name, ', ') FROM (SELECT firstname || ' ' || lastname AS name
        FROM groups_users JOIN users ON users.id = user_id WHERE group_id = g.id ORDER BY 1)) AS users
FROM users g WHERE type = 'Group';
SELECT 'time/' || t.id AS record, comments AS name, issue_id AS issue, printf('%g', hours) AS hours, spent_on AS date,
    (SELECT name FROM enumerations WHERE id = activity_id) AS activity,
    (SELECT name FROM projects WHERE id = t.project_id) AS project,
    (SELECT firstname || ' ' || lastname FROM users WHERE id = user_id) AS user
FROM time_entries t;
SELECT 'page/' || wiki_pages.id AS record, title AS name, text, protected, parent_id AS parent
FROM wiki_pages JOIN wiki_contents ON page_id = wiki_pages.id;
SELECT 'watch/' || id AS record, watchable_type || ' ' || watchable_id AS name
FROM watchers WHERE watchable_type NOT IN ('Issue', 'Message');
SELECT 'document/' || id AS record, title AS name, description,
    (SELECT name FROM enumerations WHERE id = category_id) AS category
FROM documents;
SELECT 'file/' || id AS record, filename AS name FROM attachments;
SELECT 'query/' || id AS record, name, filters FROM queries;
SELECT 'version/' || id AS record, name, description, status, effective_date AS "due date", sharing,
    wiki_page_title AS page, (SELECT name FROM projects WHERE id = project_id) AS project
FROM versions;
SELECT 'category/' || id AS record, name, assigned_to_id AS assignee FROM issue_categories;
SELECT 'forum/' || id AS record, name, description, parent_id AS parent FROM boards;
SELECT 'topic/' || id AS record, subject AS name, content AS text, locked, sticky,
    (SELECT name FROM boards WHERE id = board_id) AS forum,
    (SELECT group_concat(content, char(10)) FROM messages WHERE parent_id = m.id) AS replies,
    (SELECT group_concat(user_id) FROM watchers WHERE watchable_type = 'Message' AND watchable_id = m.id) AS watchers
FROM messages m WHERE parent_id IS NULL;
SELECT 'role/' || id AS record, name, assignable, issues_visibility AS "sees issues", users_visibility AS "sees users",
    time_entries_visibility AS "sees time"
FROM roles;
SELECT 'tracker/' || id AS record, name, description, default_status_id AS status, is_in_roadmap AS roadmap,
    (SELECT count(*) FROM workflows WHERE tracker_id = trackers.id) AS "workflow rules"
FROM trackers;
SELECT 'status/' || id AS record, name, is_closed AS closed FROM issue_statuses;
SELECT 'enumeration/' || id AS record, name, type, active, is_default AS "default", project_id AS project FROM enumerations;
SELECT 'field/' || id AS record, name, description, is_required AS required, is_for_all AS "for all", is_filter AS filter,
    searchable, multiple, visible, default_value AS "default", possible_values AS "values",
    (SELECT group_concat(tracker_id) FROM custom_fields_trackers WHERE custom_field_id = custom_fields.id) AS trackers
FROM custom_fields;
SELECT 'setting/' || name AS record, name, value FROM settings;
