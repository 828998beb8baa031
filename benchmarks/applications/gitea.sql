-- Gitea's data as records. gitea.py adds the branches, tags, files and wiki pages.
SELECT iif(is_pull, 'pull/', 'issue/') || r.name || '-' || i."index" AS record, i.name, r.name AS repository,
    content AS description, iif(is_closed, 'Closed', 'Open') AS status, is_locked AS locked, ref AS branch,
    iif(deadline_unix, date(deadline_unix, 'unixepoch'), '') AS "due date", time_estimate AS estimate,
    iif(EXISTS (SELECT 1 FROM issue_pin WHERE issue_id = i.id), 'Yes', 'No') AS pinned,
    (SELECT name FROM milestone WHERE id = milestone_id) AS milestone,
    (SELECT group_concat(name, ', ') FROM (SELECT label.name FROM issue_label JOIN label ON label.id = label_id
        WHERE issue_id = i.id ORDER BY 1)) AS labels,
    (SELECT group_concat(full_name, ', ') FROM (SELECT full_name FROM issue_assignees JOIN user ON user.id = assignee_id
        WHERE issue_id = i.id ORDER BY 1)) AS assignees,
    (SELECT group_concat(content, char(10)) FROM comment WHERE issue_id = i.id AND type IN (0, 21, 22)) AS comments,
    (SELECT group_concat(type) FROM reaction WHERE issue_id = i.id) AS reactions,
    (SELECT group_concat(user_id || ':' || is_watching) FROM issue_watch WHERE issue_id = i.id) AS subscriptions,
    (SELECT group_concat(dependency_id) FROM issue_dependency WHERE issue_id = i.id) AS dependencies,
    (SELECT sum(time) FROM tracked_time WHERE issue_id = i.id AND NOT deleted) AS "time spent",
    (SELECT group_concat(project_id) FROM project_issue WHERE issue_id = i.id) AS projects,
    (SELECT group_concat(reviewer_id || ':' || type) FROM review WHERE issue_id = i.id) AS reviews,
    (SELECT has_merged FROM pull_request WHERE issue_id = i.id) AS merged,
    (SELECT count(*) FROM stopwatch WHERE issue_id = i.id) AS timers
FROM issue i JOIN repository r ON r.id = repo_id;
SELECT 'repository/' || name AS record, name, owner_name AS owner, description, website,
    iif(is_private, 'Yes', 'No') AS private, iif(is_archived, 'Yes', 'No') AS archived, is_template AS template,
    (SELECT group_concat(name, ', ') FROM repo_topic JOIN topic ON topic.id = topic_id WHERE repo_id = r.id) AS topics,
    (SELECT group_concat(full_name, ', ') FROM star JOIN user ON user.id = uid WHERE repo_id = r.id) AS stars,
    (SELECT group_concat(full_name, ', ') FROM watch JOIN user ON user.id = user_id
        WHERE repo_id = r.id AND mode IN (1, 3)) AS watchers,
    default_branch AS "default branch",
    (SELECT group_concat(type) FROM (SELECT type FROM repo_unit WHERE repo_id = r.id ORDER BY 1)) AS units
FROM repository r;
SELECT 'milestone/' || m.id AS record, m.name, r.name AS repository, content AS description,
    iif(is_closed, 'Closed', 'Open') AS status, date(deadline_unix, 'unixepoch') AS "due date"
FROM milestone m JOIN repository r ON r.id = repo_id;
SELECT 'label/' || l.id AS record, l.name, r.name AS repository, l.description, color AS colour, l."exclusive",
    iif(l.archived_unix, 'Yes', 'No') AS archived
FROM label l LEFT JOIN repository r ON r.id = repo_id;
SELECT 'release/' || id AS record, title AS name, tag_name AS tag, note AS description, is_draft AS draft,
    is_prerelease AS prerelease
FROM release WHERE NOT is_tag;
SELECT 'user/' || name AS record, full_name AS name, email, location, website, description, visibility,
    keep_email_private AS "email hidden", keep_activity_private AS "activity hidden", theme, language,
    repo_admin_change_team_access AS "administrators change teams",
    (SELECT group_concat(follow_id) FROM follow WHERE user_id = user.id) AS follows,
    (SELECT group_concat(org_id) FROM org_user WHERE uid = user.id AND is_public) AS "public memberships"
FROM user;
SELECT 'team/' || id AS record, name, description, authorize AS access, can_create_org_repo AS "creates repositories",
    includes_all_repositories AS "all repositories",
    (SELECT group_concat(name, ', ') FROM (SELECT user.name FROM team_user JOIN user ON user.id = uid
        WHERE team_id = team.id ORDER BY 1)) AS members,
    (SELECT group_concat(repo_id) FROM team_repo WHERE team_id = team.id AND NOT includes_all_repositories) AS repositories
FROM team;
SELECT 'project/' || p.id AS record, title AS name, r.name AS repository, p.description,
    iif(is_closed, 'Closed', 'Open') AS status,
    (SELECT group_concat(title, ', ') FROM project_board WHERE project_id = p.id) AS columns
FROM project p LEFT JOIN repository r ON r.id = repo_id;
SELECT 'collaborator/' || r.name || ':' || u.name AS record, u.name, r.name AS repository,
    CASE mode WHEN 1 THEN 'Read' WHEN 2 THEN 'Write' ELSE 'Administrator' END AS access
FROM collaboration JOIN repository r ON r.id = repo_id JOIN user u ON u.id = user_id;
SELECT 'protection/' || id AS record, branch_name AS name, required_approvals AS approvals, can_push AS push,
    can_force_push AS "force push", dismiss_stale_approvals AS "dismisses approvals",
    block_on_rejected_reviews AS "blocks rejected", block_on_outdated_branch AS "blocks outdated",
    require_signed_commits AS signed, protected_file_patterns AS files
FROM protected_branch;
SELECT 'protected-tag/' || id AS record, name_pattern AS name FROM protected_tag;
SELECT 'email/' || email AS record, email AS name, is_primary AS "primary" FROM email_address;
SELECT 'token/' || id AS record, name FROM access_token;
SELECT 'application/' || id AS record, name, redirect_uris AS redirects FROM oauth2_application;
SELECT 'block/' || b.id AS record, u.name, note FROM user_blocking b JOIN user u ON u.id = blockee_id;
